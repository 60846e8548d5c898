//! Which models there are, where each comes from, and where it is kept.

use std::path::{Path, PathBuf};

use super::RecognitionError;

#[derive(Debug, PartialEq)]
pub struct Model {
    /// What the command line calls it, and the name of its folder.
    pub name: &'static str,
    pub(super) hub: Hub,
    /// Its repository on that hub, and the revision that the checksums are for.
    pub repository: &'static str,
    pub(super) revision: &'static str,
    /// The folder of the repository that has the files, with its slash.
    pub(super) directory: &'static str,
    pub(super) files: &'static [ModelFile],
}

#[derive(Debug, PartialEq)]
pub(super) struct Hub {
    pub address: &'static str,
    /// The environment variable that points Inkfield at a mirror.
    pub variable: &'static str,
}

#[derive(Debug, PartialEq)]
pub(super) struct ModelFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

impl Model {
    pub const ALL: [&Self; 2] = [Self::HANDWRITING, Self::SPEECH];

    /// PaddlePaddle's PP-OCRv6, as RapidOCR publishes it in ONNX.
    pub const HANDWRITING: &Self = &Self {
        name: "handwriting",
        hub: Hub { address: "https://www.modelscope.cn/models", variable: "MODELSCOPE_ENDPOINT" },
        repository: "RapidAI/RapidOCR",
        revision: "v3.10.0",
        directory: "onnx/PP-OCRv6/rec/",
        files: &[ModelFile {
            name: "PP-OCRv6_rec_small.onnx",
            bytes: 21_234_383,
            sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
        }],
    };

    pub const SPEECH: &Self = &Self {
        name: "speech",
        hub: Hub { address: "https://huggingface.co", variable: "HF_ENDPOINT" },
        repository: "openai/whisper-base",
        directory: "",
        revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
        files: &[
            ModelFile {
                name: "config.json",
                bytes: 1983,
                sha256: "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
            },
            ModelFile {
                name: "generation_config.json",
                bytes: 3807,
                sha256: "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
            },
            ModelFile {
                name: "preprocessor_config.json",
                bytes: 184_990,
                sha256: "9b5cd03a36fbb8a627c64d98a5b5b126ead95a77720723944487311f0110b666",
            },
            ModelFile {
                name: "tokenizer.json",
                bytes: 2_480_466,
                sha256: "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
            },
            ModelFile {
                name: "model.safetensors",
                bytes: 290_403_936,
                sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            },
        ],
    };

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }

    pub fn megabytes(&self) -> u64 {
        self.bytes().div_ceil(1_000_000)
    }
}

/// The folder that holds the models.
#[derive(Clone, Debug)]
pub struct ModelFolder(pub PathBuf);

impl ModelFolder {
    /// Returns where a model is downloaded to.
    pub fn place_for(&self, model: &Model) -> PathBuf {
        self.0.join(model.name)
    }

    /// Returns the folder that has all of a model's files: its own, or this one itself. They are not verified, so a
    /// user may put another model of the same kind there.
    pub fn find(&self, model: &Model) -> Result<PathBuf, RecognitionError> {
        let is_complete = |folder: &Path| model.files.iter().all(|file| folder.join(file.name).is_file());
        let folder = [self.place_for(model), self.0.clone()].into_iter().find(|folder| is_complete(folder));
        folder.ok_or(RecognitionError::NotInstalled(model.name))
    }

    pub fn has(&self, model: &Model) -> bool {
        self.find(model).is_ok()
    }
}
