//! Asking for memory before work that can't fail gracefully without it.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::platform::threads::MAX_WORK_BYTES;

/// Reading a cgroup's accounts takes longer than work of this size does.
const NEGLIGIBLE_BYTES: u64 = 4 << 20;

/// Whether this process can have so many more bytes now. Nothing is touched, so it costs no time.
pub(crate) fn is_available(bytes: u64) -> bool {
    MAX_WORK_BYTES.is_none_or(|limit| bytes <= limit)
        && allocator_grants(bytes)
        && (bytes <= NEGLIGIBLE_BYTES || cgroups_allow(bytes))
}

fn allocator_grants(bytes: u64) -> bool {
    let Ok(bytes) = usize::try_from(bytes) else {
        return false;
    };
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    // An allocation that nothing reads may be optimised away, and then always succeeds.
    std::hint::black_box(probe);
    is_granted
}

/// Linux grants an allocation past a cgroup's limit, and kills the process when it is touched.
fn cgroups_allow(bytes: u64) -> bool {
    static LIMITED: LazyLock<Vec<Cgroup>> = LazyLock::new(|| {
        let memberships = std::fs::read_to_string("/proc/self/cgroup");
        let mounts = std::fs::read_to_string("/proc/self/mountinfo");
        match (memberships, mounts) {
            (Ok(memberships), Ok(mounts)) => limited_cgroups(&memberships, &mounts),
            // Other systems have no cgroups.
            _ => Vec::new(),
        }
    });
    LIMITED.iter().all(|cgroup| cgroup.allows(bytes))
}

/// The names that one version of cgroups gives to things.
struct CgroupVersion {
    file_system: &'static str,
    /// As `/proc/self/cgroup` lists it.
    controller: &'static str,
    limit_file: &'static str,
    /// The rows of `memory.stat` that can't be reclaimed, as cached files can.
    held_rows: [&'static str; 2],
}

static CGROUP_VERSIONS: [CgroupVersion; 2] = [
    CgroupVersion {
        file_system: "cgroup",
        controller: "memory",
        limit_file: "memory.limit_in_bytes",
        held_rows: ["total_rss", "total_shmem"],
    },
    CgroupVersion {
        file_system: "cgroup2",
        controller: "",
        limit_file: "memory.max",
        held_rows: ["anon", "shmem"],
    },
];

impl CgroupVersion {
    /// The process's own cgroup, from lines such as `4:memory:/jobs/7`.
    fn own_path<'a>(&self, memberships: &'a str) -> Option<&'a Path> {
        memberships.lines().find_map(|line| {
            let (_, rest) = line.split_once(':')?;
            let (controllers, path) = rest.split_once(':')?;
            let is_for_memory = controllers.split(',').any(|name| name == self.controller);
            is_for_memory.then_some(Path::new(path))
        })
    }

    /// The folders of the process's cgroup and of those above it, as far as a mount shows them.
    fn folders(&self, memberships: &str, mount: &str) -> Option<Vec<PathBuf>> {
        let (place, kind) = mount.split_once(" - ")?;
        if kind.split(' ').next()? != self.file_system {
            return None;
        }
        let mut fields = place.split(' ').skip(3);
        let mounted_cgroup = fields.next()?;
        let mount_point = Path::new(fields.next()?);

        let own_path = self.own_path(memberships)?;
        let below_mount = own_path.strip_prefix(mounted_cgroup).ok()?;
        let folders = below_mount.ancestors().map(|path| mount_point.join(path));
        Some(folders.collect())
    }
}

/// `sysinfo` reads only the cgroup at the top of the mount, which misses the limits that systemd
/// and batch schedulers set, and it counts cached files as used.
fn limited_cgroups(memberships: &str, mounts: &str) -> Vec<Cgroup> {
    let mut cgroups = Vec::new();
    for version in &CGROUP_VERSIONS {
        let folders = mounts
            .lines()
            .filter_map(|mount| version.folders(memberships, mount))
            .flatten();
        cgroups.extend(folders.map(|folder| Cgroup { folder, version }));
    }
    cgroups.retain(|cgroup| cgroup.limit().is_some());
    cgroups
}

struct Cgroup {
    folder: PathBuf,
    version: &'static CgroupVersion,
}

impl Cgroup {
    /// What can't be read sets no limit.
    fn allows(&self, bytes: u64) -> bool {
        match (self.limit(), self.held()) {
            (Some(limit), Some(held)) => held.saturating_add(bytes) <= limit,
            _ => true,
        }
    }

    fn limit(&self) -> Option<u64> {
        /// Version 1 writes "no limit" as a number above this, and version 2 as `max`.
        const UNLIMITED: u64 = 1 << 62;

        let text = std::fs::read_to_string(self.folder.join(self.version.limit_file)).ok()?;
        text.trim().parse().ok().filter(|&limit| limit < UNLIMITED)
    }

    fn held(&self) -> Option<u64> {
        let accounts = std::fs::read_to_string(self.folder.join("memory.stat")).ok()?;
        accounts
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter(|(row, _)| self.version.held_rows.contains(row))
            .map(|(_, bytes)| bytes.parse::<u64>().ok())
            .sum()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// The most that a process may take, given the files of a mount.
    fn room(memberships: &str, mounted: &str, kind: &str, files: &[(&str, &str)]) -> u64 {
        let mount_point = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount_point.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let mounts = format!(
            "27 1 8:1 / / rw - ext4 /dev/sda1 rw\n40 36 0:36 {mounted} {} rw shared:9 - {kind} cgroup rw\n",
            mount_point.path().display()
        );
        let cgroups = limited_cgroups(memberships, &mounts);
        let is_allowed = |&bytes: &u64| cgroups.iter().all(|cgroup| cgroup.allows(bytes));
        (0..=1_000).rfind(is_allowed).unwrap()
    }

    #[test]
    fn a_container_has_its_limit_less_what_cant_be_reclaimed() {
        let files = [
            ("memory.max", "500\n"),
            ("memory.stat", "anon 100\nfile 390\nshmem 10\n"),
        ];
        assert_eq!(room("0::/\n", "/", "cgroup2", &files), 390);
    }

    #[test]
    fn the_tightest_of_a_cgroup_and_those_above_it_counts() {
        let files = [
            ("jobs/memory.max", "600\n"),
            ("jobs/memory.stat", "anon 400\n"),
            ("jobs/7/memory.max", "500\n"),
            ("jobs/7/memory.stat", "anon 100\n"),
            ("jobs/7/step/memory.max", "max\n"),
            ("jobs/7/step/memory.stat", "anon 100\n"),
            ("jobs/8/memory.max", "1\n"),
            ("jobs/8/memory.stat", "anon 0\n"),
        ];
        assert_eq!(room("0::/jobs/7/step\n", "/", "cgroup2", &files), 200);
        assert_eq!(room("0::/elsewhere\n", "/", "cgroup2", &files), 1_000);
    }

    #[test]
    fn version_1_is_read_where_only_the_containers_part_is_mounted() {
        let memberships = "5:cpu,cpuacct:/other\n4:memory:/docker/a1/job\n0::/\n";
        let files = [
            ("memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory.stat", "total_rss 50\n"),
            ("job/memory.limit_in_bytes", "300\n"),
            ("job/memory.stat", "rss 1\ntotal_cache 200\ntotal_rss 50\n"),
        ];
        assert_eq!(room(memberships, "/docker/a1", "cgroup", &files), 250);
    }
}
