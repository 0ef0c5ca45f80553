//! `cargo xtask page`: the static page, as one file.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub struct Args {
    /// Where to write it
    #[arg(short, long, value_name = "FILE", default_value = "target/gridwright.html")]
    output: PathBuf,
    /// A compiler that has the target wasm32-unknown-unknown, if the usual one lacks it
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
    /// Build quickly, for tests: the page is larger and its solvers slower
    #[arg(long)]
    debug: bool,
}

impl Args {
    pub fn run(self) -> io::Result<()> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        // A folder of its own, since another compiler would make the usual one's files stale.
        let built = root.join("target/page");
        let (profile, folder) = if self.debug { ("dev", "debug") } else { ("release", "release") };
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo
            .current_dir(&root)
            .envs(self.rustc.map(std::path::absolute).transpose()?.map(|path| ("RUSTC", path)));
        cargo.args([
            "build",
            "--locked",
            "--package",
            "gridwright-wasm",
            "--target",
            TARGET,
            "--profile",
            profile,
        ]);
        cargo.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        if !cargo.arg("--target-dir").arg(&built).status()?.success() {
            let cure = format!("if it lacks the target, run `rustup target add {TARGET}` or pass --rustc");
            return Err(io::Error::other(format!("the build failed; {cure}")));
        }
        let wasm = fs::read(built.join(TARGET).join(folder).join("gridwright_wasm.wasm"))?;
        let page = gridwright_view::static_page(&BASE64_STANDARD.encode(wasm));
        fs::write(&self.output, &page)?;
        println!("{}: {:.1} MB", self.output.display(), page.len() as f64 / 1e6);
        Ok(())
    }
}
