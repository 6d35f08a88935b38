//! Slurm's failures, with stand-in commands. `.ci/slurm` starts a real one.

use std::{
    ffi::OsString,
    fs,
    num::NonZero,
    os::unix::fs::symlink,
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use prespec::engine::{self, Error, Executor, Graph, Note, Observer, Options, Run, Site, Summary};

use super::toys::*;

/// A cluster whose jobs run, or do not, at the moment that a run says that it has submitted them.
struct StandIn {
    cache: Cache,
    site: Site,
    notices: Mutex<Vec<String>>,
    /// `interrupt` reaches every run of the process.
    _turn: MutexGuard<'static, ()>,
}

struct Job {
    array: usize,
    index: usize,
    /// What follows `worker` on its command line.
    arguments: [OsString; 3],
}

impl Job {
    fn complete(&self) -> Option<&'static str> {
        engine::work(kinds(), &self.arguments).unwrap();
        Some("COMPLETED")
    }

    fn file(&self, extension: &str) -> PathBuf {
        let [cache, name, index] = &self.arguments;
        PathBuf::from(cache).join(format!("jobs/{}.{}.{extension}", name.display(), index.display()))
    }
}

impl StandIn {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let cache = Cache::new();
        for command in ["sbatch", "scancel", "scontrol", "squeue"] {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/engine/stand_in.sh");
            symlink(script, cache.folder.path().join(command)).unwrap();
        }
        let site = Site {
            commands: Some(cache.folder.path().to_owned()),
            poll_seconds: Duration::from_millis(1),
            job_seconds: Duration::from_secs(100),
            file_delay_seconds: Duration::ZERO,
            ..Site::default()
        };
        Self { cache, site, notices: Mutex::default(), _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.cache.folder.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.cache.folder.path().join(name), text).unwrap();
    }

    /// The value of a flag in each call of `sbatch`.
    fn flags(&self, name: &str) -> Vec<String> {
        self.read("sbatch.calls").lines().filter_map(|line| line.strip_prefix(name)).map(str::to_owned).collect()
    }

    /// `fate` gives the state in which `squeue` lists each job.
    fn run(&self, graph: &Graph, fate: impl Fn(&Job) -> Option<&'static str> + Sync) -> Result<Run, Error> {
        struct Nodes<'a, Fate>(&'a StandIn, Fate);
        impl<Fate: Fn(&Job) -> Option<&'static str> + Sync> Observer for Nodes<'_, Fate> {
            fn notice(&self, message: &str) {
                let Self(cluster, fate) = self;
                cluster.notices.lock().unwrap().push(message.to_owned());
                if !message.starts_with("submitted") {
                    return;
                }
                let (calls, ranges) = (cluster.read("sbatch.calls"), cluster.flags("--array=0-"));
                let [.., "worker", cache, name] = calls.lines().collect::<Vec<_>>()[..] else { panic!("{calls}") };
                let array = ranges.len();
                for index in 0..=ranges[array - 1].parse().unwrap() {
                    let arguments = [cache, name, &index.to_string()].map(OsString::from);
                    if let Some(state) = fate(&Job { array, index, arguments }) {
                        cluster
                            .write("squeue.says", &format!("{}{array}_{index}|{state}\n", cluster.read("squeue.says")));
                    }
                }
            }
        }
        let options = Options { executor: Executor::Slurm(self.site.clone()), ..Options::default() };
        engine::run(graph, &self.cache.store, &options, &Nodes(self, fate))
    }
}

#[test]
fn jobs_are_packed_within_the_limits_and_fill_the_same_keys() {
    let (graph, total) = fan(10);
    for (config, max_jobs, arrays) in [
        ("MaxArraySize            = 1001\n", 100, &["0-4"][..]),
        ("MaxArraySize            = 2\n", 100, &["0-1", "0-1", "0-0"]),
        ("MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=4\n", 100, &["0-3", "0-0"]),
        ("", 3, &["0-2", "0-1"]),
    ] {
        let mut cluster = StandIn::new();
        cluster.write("scontrol.says", config);
        cluster.site.cores = NonZero::new(2).unwrap();
        cluster.site.max_jobs = NonZero::new(max_jobs).unwrap();
        let run = cluster.run(&graph, Job::complete).unwrap();
        assert_eq!(cluster.flags("--array="), arrays);
        assert_eq!(run.summary, Summary { computed: 11, fits: 10, ..Summary::default() });
        assert_eq!(*run.get(total).unwrap(), 145);
        assert_eq!(cluster.cache.run(&graph).summary.computed, 0);
        assert_eq!(cluster.cache.store.size().unwrap().bytes, 11 * 33 + 34, "a job's file was left");
        assert_eq!(cluster.read("scancel.calls"), "");
    }
}

#[test]
fn siblings_stay_together_and_small_work_stays_here() {
    let mut graph = graph();
    graph.add(sum(9, &[]), Note::new("small").cost(1.0, 0));
    for own in 0..4 {
        graph.add(sum(own, &[]), Note::new("member").cost(100.0, 0).siblings(own % 2));
    }
    let cluster = StandIn::new();
    let run = cluster.run(&graph, Job::complete).unwrap();
    assert_eq!((cluster.flags("--array="), run.summary.computed), (vec!["0-1".to_owned()], 5));
}

#[test]
fn a_dead_job_is_retried_and_then_reported_with_its_log() {
    for (state, words) in [
        (Some("OUT_OF_MEMORY"), "ended as OUT_OF_MEMORY"),
        (Some("TIMEOUT"), "ended as TIMEOUT"),
        (Some("CANCELLED by 1000"), "ended as CANCELLED by 1000"),
        (Some("COMPLETED"), "ended as COMPLETED without its results"),
        (None, "is no longer listed"),
    ] {
        let (cluster, (graph, _)) = (StandIn::new(), fan(3));
        let fate = |job: &Job| {
            fs::write(job.file("log"), "last words\n").unwrap();
            if job.index == 0 { state } else { job.complete() }
        };
        let run = cluster.run(&graph, fate).unwrap();
        assert_eq!(run.summary, Summary { computed: 2, cached: 0, failed: 1, skipped: 1, fits: 2 });
        let (label, message) = &run.failures[0];
        assert_eq!(label, "part 0");
        assert!(message.starts_with(&format!("on attempt 3, Slurm job 3_0 {words}")), "{message}");
        assert!(message.ends_with("last words"), "{message}");
        assert_eq!(cluster.run(&graph, Job::complete).unwrap().summary.fits, 1);
    }
}

#[test]
fn the_batches_of_a_lost_job_are_retried_apart_with_their_inputs_restored() {
    let (mut cluster, (graph, total)) = (StandIn::new(), fan(3));
    cluster.site.job_seconds = Duration::from_secs(300);
    let fate = |job: &Job| {
        if job.array > 1 {
            return job.complete();
        }
        cluster.cache.store.collect(Some(0), None).unwrap();
        assert!(matches!(engine::work(kinds(), &job.arguments), Err(Error::Read { .. })));
        Some("FAILED")
    };
    assert_eq!(*cluster.run(&graph, fate).unwrap().get(total).unwrap(), 33);
    assert_eq!(cluster.flags("--array="), ["0-0", "0-2"]);
}

#[test]
fn work_that_a_job_stored_before_it_died_is_kept() {
    let cluster = StandIn::new();
    let fate = |job: &Job| job.complete().and(fs::remove_file(job.file("receipts")).ok()).and(Some("NODE_FAIL"));
    assert_eq!(cluster.run(&fan(2).0, fate).unwrap().summary.computed, 3);
    assert_eq!(cluster.flags("--array=").len(), 1);
}

#[test]
fn a_tasks_own_failure_is_not_retried() {
    let (cluster, mut graph) = (StandIn::new(), graph());
    graph.add(Sum { modulus: 1, ..sum(0, &[]) }, Note::new("fails").cost(100.0, 0));
    let run = cluster.run(&graph, Job::complete).unwrap();
    assert_eq!(run.failures, [("fails".to_owned(), "nothing would be left".to_owned())]);
    assert_eq!(cluster.flags("--array=").len(), 1);
}

#[test]
fn files_that_show_late_are_awaited() {
    let mut cluster = StandIn::new();
    cluster.site.file_delay_seconds = Duration::from_secs(600);
    let commands = cluster.cache.folder.path().to_owned();
    let fate = |job: &Job| {
        let (arguments, polls) = (job.arguments.clone(), commands.join("squeue.calls"));
        thread::spawn(move || {
            while fs::read_to_string(&polls).unwrap_or_default().matches("--noheader").count() < 3 {
                thread::sleep(Duration::from_millis(1));
            }
            engine::work(kinds(), &arguments).unwrap();
        });
        Some("COMPLETED")
    };
    assert_eq!(cluster.run(&fan(1).0, fate).unwrap().summary.fits, 1);
    assert_eq!(cluster.flags("--array=").len(), 1);
}

#[test]
fn a_worker_of_another_version_refuses_the_job() {
    let cluster = StandIn::new();
    let fate = |job: &Job| {
        let mut order = fs::read(job.file("order")).unwrap();
        order[0] ^= 1;
        fs::write(job.file("order"), order).unwrap();
        assert!(matches!(engine::work(kinds(), &job.arguments), Err(Error::OtherVersion)));
        Some("FAILED")
    };
    assert_eq!(cluster.run(&fan(1).0, fate).unwrap().summary.failed, 1);
}

#[test]
fn an_interruption_cancels_the_runs_own_unfinished_arrays() {
    let mut cluster = StandIn::new();
    cluster.site.max_jobs = NonZero::new(1).unwrap();
    cluster.write("squeue.says", "77_0|RUNNING|None\n");
    let fate = |job: &Job| {
        if job.array == 1 {
            return job.complete();
        }
        engine::interrupt();
        Some("CANCELLED")
    };
    assert!(matches!(cluster.run(&fan(5).0, fate), Err(Error::Interrupted)));
    assert_eq!((cluster.read("scancel.calls"), cluster.flags("--array=").len()), ("--quiet\n2\n".to_owned(), 2));
}

#[test]
fn commands_that_are_absent_or_keep_failing_stop_the_run() {
    let error = |cluster: &StandIn| cluster.run(&fan(1).0, |_| Some("PENDING")).err().unwrap().to_string();
    for (command, cancelled) in [("sbatch", ""), ("squeue", "--quiet\n1\n")] {
        let mut cluster = StandIn::new();
        cluster.write(&format!("{command}.fails"), "Unable to contact slurm controller\n");
        assert_eq!(error(&cluster), format!("`{command}` failed: Unable to contact slurm controller"));
        assert_eq!(cluster.read("scancel.calls"), cancelled);
        cluster.site.commands = Some(cluster.cache.folder.path().join("nowhere"));
        assert!(error(&cluster).starts_with("cannot start `sbatch`"));
    }
}

#[test]
fn a_job_that_is_held_back_is_mentioned_once() {
    let cluster = StandIn::new();
    cluster.write("scontrol.says", "MaxArraySize = 2");
    let fate = |job: &Job| {
        if job.array == 1 {
            return if job.index == 0 { Some("PENDING|PartitionTimeLimit") } else { Some("NODE_FAIL") };
        }
        if job.array == 3 {
            engine::interrupt();
        }
        Some("NODE_FAIL")
    };
    assert!(cluster.run(&fan(2).0, fate).is_err());
    assert_eq!(cluster.notices.lock().unwrap().iter().filter(|text| text.contains("PartitionTimeLimit")).count(), 1);
}

#[test]
fn a_sites_settings_reach_sbatch_and_mistakes_are_refused() {
    let mut cluster = StandIn::new();
    let site: Site =
        serde_saphyr::from_str("partition: no\naccount: 0042\ntime: 1:30:00\nmemory: 8000\ncores: 4").unwrap();
    cluster.site = Site { commands: cluster.site.commands, poll_seconds: cluster.site.poll_seconds, ..site };
    cluster.run(&fan(1).0, Job::complete).unwrap();
    let flags = ["--partition=", "--account=", "--time=", "--mem=", "--cpus-per-task="];
    assert_eq!(flags.map(|flag| cluster.flags(flag).concat()), ["no", "0042", "1:30:00", "8000", "4"]);
    for mistake in ["partiton: a", "cores: 0", "max_jobs: 0", "poll_seconds: 0", "job_seconds: -1", "commands: /tmp"] {
        assert!(serde_saphyr::from_str::<Site>(mistake).is_err(), "{mistake}");
    }
}
