use std::process::Stdio;

use tokio::io::AsyncWriteExt;

use super::TestHub;

impl TestHub {
    /// Runs `plenum admin` on this hub's data with `input` on stdin. Gives stdout, or stderr if it exits with 1.
    pub async fn try_admin(&self, arguments: &[&str], input: &str) -> Result<String, String> {
        let mut command = Self::program();
        command.arg("admin").args(arguments).arg("--data-dir").arg(self.data_dir());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes()).await;
        let output = child.wait_with_output().await.unwrap();
        match output.status.code() {
            Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{output:?}"),
        }
    }

    /// A path beside the data directory.
    pub fn scratch(&self, name: &str) -> String {
        self.data_dir().with_file_name(name).to_str().unwrap().to_owned()
    }

    /// Returns the file's path.
    pub async fn back_up(&self) -> String {
        let file = self.scratch(&format!("{}.sql.gz", rand::random::<u64>()));
        self.admin(&["backup", &file]).await;
        file
    }

    /// Stops the hub, replaces its data, and starts it on the same address.
    pub async fn restore(&mut self, file: &str, flags: &[&str]) {
        self.stop();
        self.admin(&[&["restore", file, "--replace"], flags].concat()).await;
        self.restart().await;
    }

    pub fn shut_down(&mut self) {
        self.stop();
    }
}
