//! Reads a model's files.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use rten_tensor::Tensor;
use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde::de::DeserializeOwned;

use crate::recognition::RecognitionError;

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, RecognitionError> {
    let read = || Ok(serde_json::from_slice(&fs::read(path)?)?);
    read().map_err(RecognitionError::in_file(path))
}

/// A safetensors file. Each tensor is read by itself, so that the weights are never in memory twice.
pub struct Weights {
    path: PathBuf,
    file: File,
    metadata: Metadata,
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self, RecognitionError> {
        let open = || {
            let mut file = File::open(path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let header = io::BufReader::new((&file).take(u64::from_le_bytes(length)));
            let metadata: Metadata = serde_json::from_reader(header)?;
            let data_start = file.stream_position()?;
            if file.metadata()?.len() < data_start + metadata.data_len() as u64 {
                return Err(io::Error::other("it is cut short"));
            }
            Ok(Self { path: path.into(), file, metadata, data_start })
        };
        open().map_err(RecognitionError::in_file(path))
    }

    pub fn has(&self, name: &str) -> bool {
        self.metadata.info(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<Tensor, RecognitionError> {
        let info =
            self.metadata.info(name).ok_or_else(|| RecognitionError::model(format!("it has no {name}")))?;
        let (start, end) = info.data_offsets;
        let mut bytes = vec![0; end - start];
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.data_start + start as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(RecognitionError::in_file(&self.path))?;
        let numbers: Vec<f32> = match info.dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
            Dtype::F16 => {
                bytes.as_chunks().0.iter().map(|&bytes| half::f16::from_le_bytes(bytes).into()).collect()
            }
            other => return Err(RecognitionError::model(format!("its numbers are {other:?}"))),
        };
        Tensor::try_from_data(&info.shape, numbers).map_err(RecognitionError::model)
    }
}
