# Names that a process can change, and identities that it cannot.
version: 1
models:
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Socket, Socketpair, ParseUnixRights, PidfdOpen, PidfdGetfd, OpenTree, OpenByHandleAt, MemfdSecret, EpollEvent.Fd, PollFd.Fd], source: fd}
  - {packages: [syscall], symbols: [RawConn.Control, RawConn.Read, RawConn.Write], source: fd, yields: param0, callbacks: now}
  - {packages: [golang.org/x/sys/unix], symbols: [GetsockoptInt], when: [{operand: arg2, is: [SO_PEERPIDFD]}], source: fd}
  - {packages: [golang.org/x/sys/unix], symbols: [PidfdGetfd], effect: use-fd, subject: arg1}
  - {packages: &system [syscall, golang.org/x/sys/unix], symbols: &raw [Syscall, Syscall6, RawSyscall, RawSyscall6], when: [{operand: arg0, is: [SYS_PIDFD_GETFD]}], effect: use-fd, subject: arg2}
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_PIDFD_OPEN, SYS_PIDFD_GETFD]}], source: fd}
  - {packages: [github.com/prometheus/procfs, github.com/shirou/gopsutil/net], symbols: [Proc.FileDescriptors, ConnectionStat.Fd], source: fd}

  - {packages: [os, syscall, golang.org/x/sys/unix], symbols: [Getpid], source: own-pid}
  - {packages: [os, syscall, golang.org/x/sys/unix], symbols: [Getppid, Gettid, Process.Pid, Ucred.Pid, PidfdInfo.Pid, PidfdInfo.Tgid, PidfdInfo.Ppid, Getpgid, Getsid, ForkExec], source: pid}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Wait4], effect: wait, source: reaped}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtraceGetEventMsg], source: reaped}
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [ScmpNotifReq.Pid], source: pid}
  - {packages: [github.com/prometheus/procfs], symbols: [Proc.PID, ProcStat.PID, ProcStat.PPID, ProcStat.PGRP, ProcStatus.PID, ProcStatus.TGID], source: pid}
  - {packages: [github.com/shirou/gopsutil/process, github.com/shirou/gopsutil/net], symbols: [Process.Pid, Process.Ppid, Process.PpidWithContext, Process.Tgid, Process.TgidWithContext, Pids, PidsWithContext, ConnectionStat.Pid], source: pid}
  - {packages: [github.com/prometheus/procfs, github.com/shirou/gopsutil/process], symbols: [ProcStat.Starttime, Process.CreateTime, Process.CreateTimeWithContext], source: start-time}

  - packages: [github.com/elastic/go-sysinfo/types, github.com/mitchellh/go-ps, github.com/vishvananda/netlink]
    symbols: [ProcessInfo.PID, ProcessInfo.PPID, Process.PID, Process.Pid, Process.PPid, ProcEventMsg.Pid, ProcEventMsg.Tgid,
      "*.ProcessPid", "*.ProcessTgid", "*.ParentPid", "*.ParentTgid", "*.ChildPid", "*.ChildTgid"]
    source: pid
  - {packages: [github.com/elastic/go-sysinfo/types], symbols: [ProcessInfo.StartTime], source: start-time}
  - {packages: [github.com/elastic/go-sysinfo/types], symbols: [ProcessInfo.CWD], source: cwd}
  - {packages: [github.com/elastic/go-sysinfo/types], symbols: [Environment.Environment], source: env}
  - {packages: [github.com/elastic/go-sysinfo/types, github.com/mitchellh/go-ps, github.com/vishvananda/netlink], symbols: [ProcessInfo.Name, ProcessInfo.Args, Process.Executable, CommProcEvent.Comm], source: name}
  - {packages: [github.com/elastic/go-sysinfo/types], symbols: [ProcessInfo.Exe, UserInfo.*], source: by-pid}

  - packages: [os, syscall, golang.org/x/sys/unix, github.com/prometheus/procfs, github.com/shirou/gopsutil/process, github.com/mitchellh/go-ps]
    symbols: [FindProcess, Kill, PidfdOpen, ProcessVMReadv, NewProc, FS.Proc, NewProcess]
    effect: use-pid
    subject: arg0
  - {packages: [github.com/elastic/go-sysinfo], symbols: [Process], effect: use-pid, subject: arg0}

  - {packages: [os, syscall, golang.org/x/sys/unix], symbols: [Getwd], source: own-cwd}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Getcwd], source: own-cwd, yields: arg0}
  - {packages: [github.com/prometheus/procfs, github.com/shirou/gopsutil/process], symbols: [Proc.Cwd, Proc.RootDir, Process.Cwd, Process.CwdWithContext], source: cwd}

  - {packages: [os, syscall, golang.org/x/sys/unix], symbols: [Getenv, LookupEnv, Environ, ExpandEnv], source: own-env}
  - {packages: [os], symbols: [LookupEnv], source: own-env, yields: result1}
  - {packages: [github.com/prometheus/procfs, github.com/shirou/gopsutil/process], symbols: [Proc.Environ, Process.Environ, Process.EnvironWithContext], source: env}

  - {packages: [os], symbols: [Args], source: own-name}
  - {packages: [github.com/prometheus/procfs], symbols: [Proc.Comm, Proc.CmdLine, ProcStat.Comm, ProcStatus.Name], source: name}
  - packages: [github.com/shirou/gopsutil/process]
    symbols: [Process.Name, Process.NameWithContext, Process.Cmdline, Process.CmdlineWithContext, Process.CmdlineSlice, Process.CmdlineSliceWithContext]
    source: name

  - packages: [github.com/prometheus/procfs, github.com/shirou/gopsutil/process]
    symbols: [Proc.Cgroups, Proc.Executable, Proc.Namespaces, ProcStatus.UIDs, ProcStatus.GIDs, Process.Uids, Process.UidsWithContext, Process.Groups, Process.GroupsWithContext, Process.Gids, Process.GidsWithContext, Process.Username, Process.UsernameWithContext, Process.Exe, Process.ExeWithContext]
    source: by-pid
  - packages: [syscall, golang.org/x/sys/unix]
    symbols: [Ucred.Uid, Ucred.Gid, Stat_t.Ino, Stat_t.Dev, Stat_t.Uid, Statx_t.Ino, PidfdInfo.Cgroupid, PidfdInfo.Ruid, PidfdInfo.Euid, GetsockoptUint64]
    source: stable
  # What is asked of the object behind a descriptor does not depend on its number.
  - {packages: [syscall, golang.org/x/sys/unix, os], symbols: [Getpeername, Getsockname, GetsockoptInt, GetsockoptString, GetsockoptUcred, GetsockoptIPv6Mreq, Stat, Lstat, File.Stat, NewFile, FindProcess], source: stable}

  # A name that has been through one of these is still that name.
  - packages: [builtin, fmt, strconv, strings, bytes, slices, maps, cmp, unique, regexp, path, path/filepath, math, math/big, math/bits,
      encoding/base32, encoding/base64, encoding/binary, encoding/hex, encoding/json, unicode/utf8,
      hash, hash/adler32, hash/crc32, hash/crc64, hash/fnv, hash/maphash, crypto/md5, crypto/sha1, crypto/sha256, crypto/sha3, crypto/sha512,
      golang.org/x/exp/slices, golang.org/x/exp/maps]
    symbols: ["*"]
    effect: convert
