//! Slurm's commands: all that is known here of their flags and output. None of them needs the accounting database.

use std::{
    collections::{BTreeSet, HashMap},
    env,
    ffi::OsString,
    hash::{BuildHasher, RandomState},
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    sync::{Arc, Mutex, OnceLock, Weak},
    thread,
    time::{Duration, Instant},
};

use super::Site;
use crate::engine::{Error, Store, digest::Digest, store};

/// Paths reach the worker as arguments, so no shell ever parses them.
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

/// The default of `MaxArraySize` in slurm.conf(5).
const DEFAULT_ARRAY_SIZE: usize = 1001;

/// The states in squeue(1) that a job never leaves, given `--no-requeue`.
const FINAL_STATES: [&str; 9] =
    ["BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"];

/// Variables that would hide our jobs from us, send them to another cluster, or make a command wait.
const MEDDLING: [&str; 6] = ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT", "SBATCH_ERROR", "SBATCH_CLUSTERS", "SLURM_CLUSTERS"];

static CLIENTS: Mutex<Vec<Weak<Client>>> = Mutex::new(Vec::new());

/// Cancels the Slurm jobs of this process's runs, which then submit no more and end with [`Error::Interrupted`].
pub fn interrupt() {
    CLIENTS.lock().unwrap().drain(..).filter_map(|client| client.upgrade()).for_each(|client| client.cancel());
}

pub(super) fn unique_name() -> String {
    Digest::of(&RandomState::new().hash_one(Instant::now()).to_le_bytes()).to_hex()
}

pub(super) struct Status {
    pub state: String,
    reason: String,
}

impl Status {
    pub fn is_final(&self) -> bool {
        FINAL_STATES.iter().any(|state| self.state.starts_with(state))
    }

    /// Why the job waits, unless it is simply waiting for its turn.
    pub fn obstacle(&self) -> Option<&str> {
        let ordinary = ["", "None", "Priority", "Resources", "Prolog", "Cleaning"].contains(&&*self.reason);
        (!self.is_final() && !ordinary).then_some(&self.reason)
    }
}

pub(super) struct Client {
    site: Site,
    store: Store,
    program: PathBuf,
    /// Shared by this run's jobs and by no others.
    job_name: String,
    largest_array: OnceLock<usize>,
    /// The arrays that may have jobs left, or nothing once they are cancelled.
    arrays: Mutex<Option<BTreeSet<u64>>>,
}

impl Client {
    pub fn new(site: &Site, store: &Store) -> Result<Arc<Self>, Error> {
        if store.path().as_os_str().as_encoded_bytes().contains(&b'\\') {
            return Err(Error::Backslash { path: store.path().to_owned() });
        }
        let client = Arc::new(Self {
            site: site.clone(),
            store: store.clone(),
            program: env::current_exe().map_err(Error::reading("the running program".as_ref()))?,
            job_name: format!("prespec-{}", &unique_name()[..12]),
            largest_array: OnceLock::new(),
            arrays: Mutex::new(Some(BTreeSet::new())),
        });
        let script = client.script();
        store::replace(&script, |file| file.write_all(SCRIPT.as_bytes()))
            .and_then(|()| store::hide_from_git(&store.jobs()))
            .map_err(Error::writing(&script))?;
        CLIENTS.lock().unwrap().push(Arc::downgrade(&client));
        Ok(client)
    }

    fn script(&self) -> PathBuf {
        self.store.jobs().join("worker.sh")
    }

    /// Indices stay below `MaxArraySize`, and `max_array_tasks` may allow fewer still.
    pub fn largest_array(&self) -> Result<usize, Error> {
        let largest = *self.largest_array.get_or_init(|| {
            let config = self.call("scontrol", ["show", "config"].map(OsString::from)).unwrap_or_default();
            let words: Vec<_> = config.split([' ', '\n', '=', ',']).filter(|word| !word.is_empty()).collect();
            let value = |name| words.windows(2).find(|pair| pair[0] == name)?[1].parse().ok();
            value("MaxArraySize").unwrap_or(DEFAULT_ARRAY_SIZE).min(value("max_array_tasks").unwrap_or(usize::MAX))
        });
        if largest == 0 { Err(Error::NoArrays) } else { Ok(largest) }
    }

    /// Submits the jobs whose files bear this name, and gives the array's id.
    pub fn submit(&self, name: &str, jobs: usize) -> Result<u64, Error> {
        let Site { partition, account, time, memory, cores, .. } = &self.site;
        let folder = self.store.jobs().to_string_lossy().into_owned();
        let own = [
            "--parsable".to_owned(),
            "--no-requeue".to_owned(),
            "--ntasks=1".to_owned(),
            format!("--cpus-per-task={cores}"),
            format!("--job-name={}", self.job_name),
            format!("--array=0-{}", jobs - 1),
            format!("--chdir={folder}"),
            format!("--output={}/{name}.%a.log", folder.replace('%', "%%")),
        ];
        let given = [("partition", partition), ("account", account), ("time", time), ("mem", memory)];
        let given = given.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?)));
        let worker =
            [self.script().into(), (&self.program).into(), "worker".into(), self.store.path().into(), name.into()];
        // The lock makes an interruption wait for the id that it must cancel.
        let mut arrays = self.arrays.lock().unwrap();
        let arrays = arrays.as_mut().ok_or(Error::Interrupted)?;
        let answer = self.call("sbatch", own.into_iter().chain(given).map(OsString::from).chain(worker))?;
        // A site's wrapper may print a banner first, and the id may be followed by `;cluster`.
        let id = answer.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
        let id = id.ok_or_else(|| Error::Slurm { command: "sbatch", message: format!("no job id in {answer:?}") })?;
        arrays.insert(id);
        Ok(id)
    }

    /// This run's jobs, by `ARRAY_INDEX`. Asking by name, unlike asking by id, is no error once a job is forgotten.
    pub fn list(&self) -> Result<HashMap<String, Status>, Error> {
        let name = format!("--name={}", self.job_name);
        let flags = ["--noheader", "--me", "--all", "--array", "--states=all", "--format=%i|%T|%r", &name];
        let listing = self.call("squeue", flags.map(OsString::from));
        self.arrays.lock().unwrap().as_ref().ok_or(Error::Interrupted)?;
        let job = |line: &str| {
            let mut fields = line.trim().splitn(3, '|').map(str::to_owned);
            Some((fields.next()?, Status { state: fields.next()?, reason: fields.next().unwrap_or_default() }))
        };
        Ok(listing?.lines().filter_map(job).collect())
    }

    pub fn keep_arrays(&self, unfinished: impl Iterator<Item = u64>) {
        if let Some(arrays) = &mut *self.arrays.lock().unwrap() {
            *arrays = unfinished.collect();
        }
    }

    fn cancel(&self) {
        let mut arrays = self.arrays.lock().unwrap();
        let Some(ids) = arrays.take().filter(|ids| !ids.is_empty()) else { return };
        let mut command = self.command("scancel");
        command.arg("--quiet").args(ids.iter().map(u64::to_string)).stdout(Stdio::null());
        // If the controller is slow, the command carries on after this process has ended.
        let Ok(mut child) = command.spawn() else { return };
        let start = Instant::now();
        while matches!(child.try_wait(), Ok(None)) && start.elapsed() < Duration::from_millis(700) {
            thread::sleep(Duration::from_millis(5));
        }
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.site.commands.clone().unwrap_or_default().join(name));
        for (variable, _) in env::vars_os() {
            if MEDDLING.iter().any(|prefix| variable.as_encoded_bytes().starts_with(prefix.as_bytes())) {
                command.env_remove(variable);
            }
        }
        // Ctrl-C must not kill `sbatch` between its submitting a job and its printing the id.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::null());
        command
    }

    fn call(&self, command: &'static str, arguments: impl IntoIterator<Item = OsString>) -> Result<String, Error> {
        let output =
            self.command(command).args(arguments).output().map_err(|cause| Error::NoSlurm { command, cause })?;
        if !output.status.success() {
            return Err(Error::Slurm { command, message: String::from_utf8_lossy(&output.stderr).trim().to_owned() });
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// A run that stops with an error leaves no job behind.
impl Drop for Client {
    fn drop(&mut self) {
        self.cancel();
    }
}
