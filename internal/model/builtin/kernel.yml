# Kernel filters, and the supervisors that answer for them.
version: 1
models:
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [ScmpFilter.Load], effect: restrict}
  - {packages: [github.com/landlock-lsm/go-landlock/landlock], symbols: [Config.Restrict, Config.RestrictPaths, Config.RestrictNet, Config.RestrictScoped], effect: restrict}
  - {packages: [github.com/landlock-lsm/go-landlock/landlock/syscall], symbols: [AllThreadsLandlockRestrictSelf], effect: restrict}
  - {packages: [syscall], symbols: [AllThreadsSyscall, AllThreadsSyscall6], when: [{operand: arg0, is: [SYS_SECCOMP, SYS_LANDLOCK_RESTRICT_SELF]}], effect: restrict}
  - {packages: [syscall], symbols: [AllThreadsSyscall, AllThreadsSyscall6], when: [{operand: arg0, is: [SYS_PRCTL]}, {operand: arg1, is: [PR_SET_SECCOMP]}], effect: restrict}
  - {packages: [github.com/landlock-lsm/go-landlock/landlock/syscall], symbols: [LandlockRestrictSelf], effect: restrict-thread, flags: arg1, mask: 8}
  - {packages: [github.com/elastic/go-seccomp-bpf], symbols: [LoadFilter], effect: restrict-thread, flags: arg0, flags-field: Flag, mask: 1}
  # Without a program, a call can only probe for support. Mode 1, the strict one, takes none.
  - {packages: [golang.org/x/sys/unix], symbols: [Prctl, PrctlRetInt], when: [{operand: arg0, is: [PR_SET_SECCOMP]}, {operand: arg2, not: [0]}], effect: restrict-thread}
  - {packages: [golang.org/x/sys/unix], symbols: [Prctl, PrctlRetInt], when: [{operand: arg0, is: [PR_SET_SECCOMP]}, {operand: arg1, is: [1]}], effect: restrict-thread}
  - packages: &system [syscall, golang.org/x/sys/unix]
    symbols: &raw [Syscall, Syscall6, RawSyscall, RawSyscall6, SyscallNoError, RawSyscallNoError]
    when: [{operand: arg0, is: [SYS_PRCTL]}, {operand: arg1, is: [PR_SET_SECCOMP]}, {operand: arg3, not: [0]}]
    effect: restrict-thread
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_PRCTL]}, {operand: arg1, is: [PR_SET_SECCOMP]}, {operand: arg2, is: [1]}], effect: restrict-thread}
  # seccomp(SET_MODE_FILTER) reports a thread that it could not sync in its first result.
  - packages: *system
    symbols: *raw
    when: [{operand: arg0, is: [SYS_SECCOMP]}, {operand: arg1, is: [1]}, {operand: arg3, not: [0]}]
    effect: restrict-thread
    flags: arg2
    mask: 1
    yields: result
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_LANDLOCK_RESTRICT_SELF]}], effect: restrict-thread, flags: arg2, mask: 8}

  # Seccomp notifications.
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [NotifReceive], effect: wait, source: opaque}
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [ScmpNotifData.Syscall, ScmpNotifReq], source: syscall}
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [ScmpNotifData.Args], source: syscall-args}
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [NotifRespond], effect: reply, subject: arg1}
  - {packages: [github.com/seccomp/libseccomp-golang], symbols: [NotifIDValid], source: opaque}
  - packages: [syscall, golang.org/x/sys/unix]
    symbols: [Syscall, Syscall6, RawSyscall, RawSyscall6]
    when: [{operand: arg2, is: [SECCOMP_IOCTL_NOTIF_RECV]}]
    effect: wait
    source: syscall
    yields: arg3
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Syscall, Syscall6, RawSyscall, RawSyscall6], when: [{operand: arg2, is: [SECCOMP_IOCTL_NOTIF_SEND]}], effect: reply, subject: arg3}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Syscall, Syscall6, RawSyscall, RawSyscall6], when: [{operand: arg2, is: [SECCOMP_IOCTL_NOTIF_ADDFD]}], effect: inject, subject: arg3}

  # Ptrace.
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtraceGetRegs, PtraceGetRegsAmd64, PtraceGetRegs386, PtraceGetRegsArm, PtraceGetRegsArm64], source: syscall, yields: arg1}
  - {packages: [golang.org/x/sys/unix], symbols: [PtraceGetRegSetArm64, PtracePeekUser], source: syscall, yields: arg2}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtraceRegs.Orig_rax, PtraceRegs.Orig_eax, PtraceRegs.A7], source: syscall}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtraceRegs.Rdi, PtraceRegs.Ebx, PtraceRegs.A0, PtraceRegs.Regs, PtraceRegs.Uregs, PtraceRegsArm64.Regs], source: syscall-args}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: &setters [PtraceSetRegs, PtraceSetRegsAmd64, PtraceSetRegs386, PtraceSetRegsArm, PtraceSetRegsArm64, PtraceSetRegSetArm64], effect: refuse}
  - {packages: *system, symbols: *setters, effect: set-registers}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtraceCont, PtraceSyscall, PtraceDetach], effect: continue}
  - {packages: [golang.org/x/sys/unix], symbols: [PtraceInterrupt], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [PtracePeekData, PtracePeekText], effect: peek-memory, subject: arg2}
  - {packages: [golang.org/x/sys/unix], symbols: [ProcessVMReadv], effect: peek-memory, subject: "arg1[]"}

  # Firewalls.
  - {packages: [github.com/google/nftables], symbols: [Conn.AddRule, Conn.InsertRule, Conn.ReplaceRule, Conn.AddSet, Conn.SetAddElements, Conn.AddChain], effect: queue-add, subject: recv, data: [arg0...]}
  - {packages: [github.com/google/nftables], symbols: [Conn.DelRule, Conn.DelSet, Conn.DelChain, Conn.DelTable, Conn.SetDeleteElements], effect: queue-remove, subject: recv, data: [arg0...]}
  - {packages: [github.com/google/nftables], symbols: [Conn.FlushRuleset, Conn.FlushTable, Conn.FlushChain, Conn.FlushSet], effect: queue-reset, subject: recv, data: [arg0...]}
  - {packages: [github.com/google/nftables], symbols: [Conn.Flush], effect: apply, subject: recv}
  - packages: [github.com/coreos/go-iptables/iptables]
    symbols: [IPTables.Append, IPTables.AppendUnique, IPTables.Insert, IPTables.InsertUnique, IPTables.Replace, IPTables.ChangePolicy]
    effect: rule-add
    subject: recv
    data: [arg0...]
  - {packages: [github.com/coreos/go-iptables/iptables], symbols: [IPTables.Delete, IPTables.DeleteIfExists, IPTables.DeleteById], effect: rule-remove, subject: recv, data: [arg0...]}
  - packages: [github.com/coreos/go-iptables/iptables]
    symbols: [IPTables.ClearChain, IPTables.ClearAndDeleteChain, IPTables.ClearAll, IPTables.DeleteAll]
    effect: rule-reset
    subject: recv
    data: [arg0...]
  - {packages: [github.com/google/nftables, github.com/coreos/go-iptables/iptables], symbols: [Conn.AddChain, IPTables.NewChain], effect: new-chain}

  # Queued packets. The verdicts are NF_DROP, 0, and NF_ACCEPT, 1.
  - {packages: [github.com/florianl/go-nfqueue, github.com/AkihiroSuda/go-netfilter-queue], symbols: [Open, NewNFQueue], effect: isolate}
  - {packages: [github.com/florianl/go-nfqueue, github.com/AkihiroSuda/go-netfilter-queue], symbols: [Open, NewNFQueue], effect: proxy}
  - packages: [github.com/florianl/go-nfqueue]
    symbols: &verdicts [Nfqueue.SetVerdict, Nfqueue.SetVerdictBatch, Nfqueue.SetVerdictWithMark, Nfqueue.SetVerdictWithConnMark, Nfqueue.SetVerdictWithLabel, Nfqueue.SetVerdictWithOption,
      Nfqueue.SetVerdictModPacket, Nfqueue.SetVerdictModPacketWithMark, Nfqueue.SetVerdictModPacketWithConnMark, Nfqueue.SetVerdictModPacketWithLabel]
    when: [{operand: arg1, is: [1]}]
    effect: continue
  - {packages: [github.com/florianl/go-nfqueue], symbols: *verdicts, when: [{operand: arg1, is: [0]}], effect: refuse}
  - packages: [github.com/AkihiroSuda/go-netfilter-queue]
    symbols: &packet-verdicts [NFPacket.SetVerdict, NFPacket.SetVerdictMark, NFPacket.SetVerdictWithPacket]
    when: [{operand: arg0, is: [1]}]
    effect: continue
  - {packages: [github.com/AkihiroSuda/go-netfilter-queue], symbols: *packet-verdicts, when: [{operand: arg0, is: [0]}], effect: refuse}

  # BPF.
  - {packages: [github.com/cilium/ebpf], symbols: [Map], class: bpf-map}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.Put, Map.Update, Map.BatchUpdate], effect: map-put, subject: recv, key: arg0, data: [arg1]}
  - {packages: [github.com/cilium/ebpf], symbols: [Variable.Set, Memory.WriteAt], effect: map-put, subject: recv, data: [arg0]}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.Delete, Map.LookupAndDelete, Map.LookupAndDeleteWithFlags, Map.BatchDelete], effect: map-delete, subject: recv, key: arg0}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.Lookup, Map.LookupWithFlags], effect: lookup, subject: recv, key: arg0, derived: [recv -> arg1]}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.LookupBytes], effect: lookup, subject: recv, key: arg0, derived: [recv -> result]}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.Freeze], effect: freeze, subject: recv}
  - {packages: [github.com/cilium/ebpf], symbols: [Map.FD, Map.Clone, Map.Memory], same: [recv -> result]}
  - packages: [github.com/cilium/ebpf/link]
    symbols: [AttachCgroup, AttachLSM, AttachTCX, AttachNetfilter, AttachNetkit, AttachSocketFilter, AttachRawLink, RawAttachProgram]
    effect: attach
    flags: arg0
    flags-field: Attach
  - packages: [github.com/cilium/ebpf]
    symbols: [AttachCGroupInetIngress, AttachCGroupSockOps, AttachCgroupInetSockRelease, AttachCGroupUDP4Recvmsg, AttachCGroupUDP6Recvmsg,
      AttachCgroupInet4GetPeername, AttachCgroupInet6GetPeername, AttachCgroupInet4GetSockname, AttachCgroupInet6GetSockname, AttachTraceRawTp, AttachTraceFEntry, AttachTraceFExit]
    effect: observe
  - {packages: [github.com/cilium/ebpf/link], symbols: [AttachXDP], effect: observe} # XDP sees only what arrives
  - {packages: [github.com/cilium/ebpf/link], symbols: [Link.Update], effect: rule-add, subject: recv, data: [arg0]}
  - {packages: [github.com/cilium/ebpf/link], symbols: [Link.Close, Link.Detach], effect: detach, subject: recv}
  - {packages: [github.com/cilium/ebpf/link], symbols: [RawDetachProgram], effect: detach, subject: arg0, flags: arg0, flags-field: Attach}
  - {packages: [github.com/cilium/ebpf], symbols: [CollectionSpec.LoadAndAssign, Collection.Assign], effect: decode, subject: arg0, derived: [recv -> arg0]}
  - {packages: [github.com/cilium/ebpf], symbols: [LoadPinnedMap], effect: open, subject: arg0}
  - {packages: [github.com/cilium/ebpf/link], symbols: [LoadPinnedLink], effect: open, subject: arg0}
