//! Downloads a model's files from the model hub. A file gets its name only once it matches its checksum.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::models::ModelFile;
use super::{Model, ModelFolder, RecognitionError};
use crate::jobs::Progress;

/// A request is given up after this long. If it has brought anything, another goes on from there.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const BUFFER_BYTES: usize = 256 << 10;

/// Downloads those of a model's files that `folder` lacks, or has a damaged copy of.
pub fn install(model: &Model, folder: &ModelFolder, progress: &Progress) -> Result<(), RecognitionError> {
    let hub = std::env::var(model.hub.variable).unwrap_or_else(|_| model.hub.address.into());
    install_from(hub.trim_end_matches('/'), model, folder, progress)
}

fn install_from(
    hub: &str,
    model: &Model,
    folder: &ModelFolder,
    progress: &Progress,
) -> Result<(), RecognitionError> {
    let folder = folder.place_for(model);
    fs::create_dir_all(&folder).map_err(RecognitionError::in_file(&folder))?;
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).provider(TlsProvider::NativeTls);
    let agent =
        Agent::config_builder().tls_config(tls.build()).timeout_global(Some(REQUEST_TIMEOUT)).build().into();
    let mut done = 0;
    for file in model.files {
        let path = folder.join(file.name);
        if !File::open(&path).and_then(|existing| matches_checksum(&existing, file)).unwrap_or(false) {
            let url = format!(
                "{hub}/{}/resolve/{}/{}{}",
                model.repository, model.revision, model.directory, file.name
            );
            let report = |bytes| {
                progress.set(done + bytes, model.bytes());
                if progress.is_cancelled() { Err(RecognitionError::Cancelled) } else { Ok(()) }
            };
            Download { agent: &agent, url: &url, file, path: &path, report: &report }.run()?;
        }
        done += file.bytes;
    }
    Ok(())
}

struct Download<'a> {
    agent: &'a Agent,
    url: &'a str,
    file: &'a ModelFile,
    path: &'a Path,
    /// This is told how many bytes have arrived, and fails if the download should stop.
    report: &'a dyn Fn(u64) -> Result<(), RecognitionError>,
}

impl Download<'_> {
    fn run(&self) -> Result<(), RecognitionError> {
        let partial_path = self.path.with_added_extension("part");
        let in_file = RecognitionError::in_file(&partial_path);
        let mut options = File::options();
        let partial = options.read(true).write(true).create(true).open(&partial_path).map_err(&in_file)?;
        if let Err(TryLockError::WouldBlock) = partial.try_lock() {
            return Err(RecognitionError::Busy);
        }
        let length = || partial.metadata().map(|metadata| metadata.len()).map_err(&in_file);
        while length()? < self.file.bytes {
            let before = length()?;
            match self.fetch_from(before, &partial) {
                Err(RecognitionError::Download { .. }) | Ok(()) if length()? > before => {}
                Ok(()) => break,
                Err(error) => return Err(error),
            }
        }
        let is_whole = matches_checksum(&partial, self.file).map_err(&in_file)?;
        partial.sync_all().map_err(&in_file)?;
        drop(partial);
        if !is_whole {
            fs::remove_file(&partial_path).map_err(in_file)?;
            return Err(RecognitionError::Checksum(self.file.name));
        }
        fs::rename(&partial_path, self.path).map_err(in_file)
    }

    fn fetch_from(&self, start: u64, mut partial: &File) -> Result<(), RecognitionError> {
        let failed = |cause: String| RecognitionError::Download { file: self.file.name, cause };
        let in_file = RecognitionError::in_file(self.path);
        let request = self.agent.get(self.url).header("Range", format!("bytes={start}-"));
        let response = request.call().map_err(|error| failed(error.to_string()))?;
        // A server may ignore the range, and send the whole file.
        let mut position = if response.status() == StatusCode::PARTIAL_CONTENT { start } else { 0 };
        partial.seek(io::SeekFrom::Start(position)).map_err(&in_file)?;
        let mut body = response.into_body().into_reader().take(self.file.bytes - position);
        let mut buffer = vec![0; BUFFER_BYTES];
        loop {
            (self.report)(position)?;
            let count = body.read(&mut buffer).map_err(|error| failed(error.to_string()))?;
            if count == 0 {
                return Ok(());
            }
            partial.write_all(&buffer[..count]).map_err(&in_file)?;
            position += count as u64;
        }
    }
}

fn matches_checksum(mut file: &File, expected: &ModelFile) -> io::Result<bool> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    file.rewind()?;
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize()) == expected.sha256),
            count => hasher.update(&buffer[..count]),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    const GREETING: &Model = &Model {
        name: "greeting",
        hub: crate::recognition::models::Hub { address: "", variable: "" },
        repository: "nobody/greeting",
        directory: "",
        revision: "1",
        files: &[ModelFile {
            name: "hello.txt",
            bytes: 5,
            sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        }],
    };

    /// Installs from a hub that gives these responses in turn, and returns the ranges that it was asked for.
    fn install_with(folder: &ModelFolder, responses: &[&str]) -> (Result<(), RecognitionError>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = format!("http://{}", listener.local_addr().unwrap());
        std::thread::scope(|scope| {
            let respond = move |response: &&str| {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                write!(stream, "HTTP/1.1 {response}").unwrap();
                head.iter().find_map(|line| line.strip_prefix("range: bytes=")).unwrap().to_owned()
            };
            let server = scope.spawn(|| responses.iter().map(respond).collect());
            (install_from(&hub, GREETING, folder, &Progress::default()), server.join().unwrap())
        })
    }

    #[test]
    fn an_interrupted_download_goes_on_from_where_it_stopped() {
        let home = tempfile::tempdir().unwrap();
        let folder = ModelFolder(home.path().into());
        let (result, _) =
            install_with(&folder, &["200 OK\r\nContent-Length: 5\r\n\r\nhe", "503 Busy\r\n\r\n"]);
        assert!(matches!(result, Err(RecognitionError::Download { .. })) && !folder.has(GREETING));
        let (result, ranges) = install_with(&folder, &["206 Partial\r\nContent-Length: 3\r\n\r\nllo"]);
        assert!(result.is_ok() && folder.has(GREETING));
        assert_eq!(ranges, ["2-"]);
        assert!(install_with(&folder, &[]).0.is_ok());
    }

    #[test]
    fn a_damaged_download_is_not_kept() {
        let home = tempfile::tempdir().unwrap();
        let folder = ModelFolder(home.path().into());
        let (result, _) = install_with(&folder, &["200 OK\r\nContent-Length: 5\r\n\r\nhallo"]);
        assert!(matches!(result, Err(RecognitionError::Checksum(_))) && !folder.has(GREETING));
        let (result, ranges) = install_with(&folder, &["200 OK\r\nContent-Length: 5\r\n\r\nhello"]);
        assert!(result.is_ok());
        assert_eq!(ranges, ["0-"]);
    }
}
