"""A Slurm of one node, with daemons, keys and ports of its own."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from driver import PATIENCE_S, wait_until

PATH = os.environ.get("PATH", "") + ":/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "scontrol", "squeue", "sinfo", "scancel")

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
# A requeued job waits until its credential has expired.
AuthInfo=socket={home}/munge.socket,cred_expire=5
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=localhost NodeAddr={address} CPUs=4
PartitionName=main Nodes=localhost Default=YES State=UP
PartitionName=other Nodes=localhost State=UP
"""


def obstacle():
    """Why no cluster can be started here, if none can."""
    if missing := [name for name in PROGRAMS if not shutil.which(name, path=PATH)]:
        return f"Slurm is not installed: there is no {', '.join(missing)}"
    # NoInAddrAny binds the daemons to the address of the host's own name.
    with contextlib.suppress(OSError):
        if socket.gethostbyname(socket.gethostname()).startswith("127."):
            return None
    return "Slurm would listen beyond loopback: /etc/hosts does not give this host a 127.x address"


def free_ports(address):
    with socket.create_server((address, 0)) as a, socket.create_server((address, 0)) as b:
        return a.getsockname()[1], b.getsockname()[1]


@dataclass
class Cluster:
    env: dict

    def __call__(self, *command):
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, check=True, timeout=PATIENCE_S
        ).stdout

    def wait_until_idle(self):
        wait_until(lambda: not self("squeue", "--noheader"))


@contextlib.contextmanager
def running_cluster():
    with contextlib.ExitStack() as stack:
        # A socket's path must be short, and slurm.conf has no quoting.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp")))
        address = socket.gethostbyname(socket.gethostname())
        settings = CONFIGURATION.format(
            home=home, user=getpass.getuser(), address=address, ports=free_ports(address)
        )
        (home / "slurm.conf").write_text(settings)
        (home / "munge.key").touch(0o600)
        (home / "munge.key").write_bytes(os.urandom(128))
        for name in ("state", "spool"):
            (home / name).mkdir()
        # Tests that run inside a real job must not inherit its cluster.
        env = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH"))}
        cluster = Cluster({**env, "PATH": PATH, "SLURM_CONF": str(home / "slurm.conf")})
        log = stack.enter_context((home / "log").open("w"))
        daemons = []

        def start(*command):
            daemon = subprocess.Popen(command, env=cluster.env, stdout=log, stderr=log)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)
            daemons.append(daemon)

        def are_alive():
            assert all(daemon.poll() is None for daemon in daemons), (home / "log").read_text()
            return True

        files = [f"--{name}-file={home}/munge.{name}" for name in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files)
        wait_until(lambda: are_alive() and (home / "munge.socket").exists())
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: are_alive() and cluster("sinfo", "-h", "-o", "%t").strip() == "idle")
        yield cluster
