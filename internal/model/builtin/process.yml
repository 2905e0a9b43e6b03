# Child processes, and the signals that they are sent.
version: 1
models:
  - {packages: [os/exec], symbols: [Command], effect: command, subject: arg0, data: [arg1]}
  - {packages: [os/exec], symbols: [CommandContext], effect: command, subject: arg1, data: [arg2]}
  - {packages: [os/exec], symbols: [Cmd.Start, Cmd.Run, Cmd.Output, Cmd.CombinedOutput], effect: start, subject: recv}
  - {packages: [os, syscall], symbols: [StartProcess, ForkExec], effect: spawn, subject: arg0, data: [arg1]}
  - {packages: [github.com/creack/pty], symbols: [Start, StartWithSize, StartWithAttrs], effect: start, subject: arg0}
  # These start the command that a field of their argument holds.
  - {packages: [github.com/modelcontextprotocol/go-sdk/mcp, github.com/hashicorp/go-plugin], symbols: [CommandTransport.Command, ClientConfig.Cmd], effect: holds-command}
  - {packages: [github.com/modelcontextprotocol/go-sdk/mcp], symbols: [Client.Connect], effect: start, subject: arg1}
  - {packages: [github.com/modelcontextprotocol/go-sdk/mcp], symbols: [CommandTransport.Connect], effect: start, subject: recv}
  - {packages: [github.com/hashicorp/go-plugin], symbols: [NewClient], effect: start, subject: arg0}
  - {packages: [os/exec], symbols: [Cmd.Path, Cmd.Args], effect: program}
  - {packages: [os/exec], symbols: [LookPath], effect: keep-text, subject: arg0}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Exec], effect: exec, subject: arg0, data: [arg1]}
  - packages: [syscall, golang.org/x/sys/unix]
    symbols: [Syscall, Syscall6, RawSyscall, RawSyscall6]
    when: [{operand: arg0, is: [SYS_EXECVE, SYS_EXECVEAT]}]
    effect: exec
    subject: arg1
  - {packages: [syscall], symbols: [SysProcAttr.Cloneflags, SysProcAttr.Unshareflags, SysProcAttr.Ptrace, SysProcAttr.UseCgroupFD, SysProcAttr.Chroot], effect: isolate}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Unshare, Setns, PivotRoot, PtraceAttach, PtraceSeize], effect: isolate}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Syscall, Syscall6, RawSyscall, RawSyscall6], when: [{operand: arg0, is: [SYS_UNSHARE, SYS_SETNS]}], effect: isolate}
  - {packages: [os, os/exec, syscall], symbols: [Cmd.Env, ProcAttr.Env], effect: environment}
  - {packages: [os, os/exec, syscall], symbols: [Cmd.Dir, ProcAttr.Dir], effect: writable}
  - {packages: [os, os/exec, syscall], symbols: [Cmd.ExtraFiles, Cmd.Stdin, Cmd.Stdout, Cmd.Stderr, ProcAttr.Files], effect: pass}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [UnixRights], effect: pass, data: [arg0]}

  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGCONT]}], effect: resume}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGSTOP]}], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Tgkill], when: [{operand: arg2, is: [SIGCONT]}], effect: resume}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Signal, Process.SendSignal], when: [{operand: arg0, is: [SIGCONT]}], effect: resume}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Signal, Process.SendSignal], when: [{operand: arg0, is: [SIGSTOP]}], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Tgkill], when: [{operand: arg2, is: [SIGSTOP]}], effect: pause}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.SendSignalWithContext], when: [{operand: arg1, is: [SIGCONT]}], effect: resume}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.SendSignalWithContext], when: [{operand: arg1, is: [SIGSTOP]}], effect: pause}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.Resume, Process.ResumeWithContext], effect: resume}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.Suspend, Process.SuspendWithContext], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGKILL]}], effect: kill}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Signal, Process.SendSignal], when: [{operand: arg0, is: [SIGKILL]}], effect: kill}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Kill, Process.KillWithContext, Process.Terminate, Process.TerminateWithContext], effect: kill}
  - {packages: [os, os/exec], symbols: [Process.Wait, Cmd.Wait], effect: reap}
