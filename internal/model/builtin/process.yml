# Child processes and in-process guests, and the names that a process goes by.
version: 1
models:
  - {packages: [os/exec], symbols: [Command], effect: command, subject: arg0, data: [arg1]}
  - {packages: [os/exec], symbols: [CommandContext], effect: command, subject: arg1, data: [arg2]}
  - {packages: [os/exec], symbols: [Cmd.Start, Cmd.Run, Cmd.Output, Cmd.CombinedOutput], effect: start, subject: recv}
  - {packages: [os, syscall], symbols: [StartProcess, ForkExec], effect: spawn, subject: arg0, data: [arg1]}
  - {packages: [github.com/creack/pty], symbols: [Start, StartWithSize, StartWithAttrs], effect: start, subject: arg0}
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
  - {packages: [os, os/exec, syscall], symbols: [Cmd.Env, ProcAttr.Env], effect: environment}
  - {packages: [os, os/exec, syscall], symbols: [Cmd.Dir, ProcAttr.Dir], effect: writable}
  - {packages: [os, os/exec, syscall], symbols: [Cmd.ExtraFiles, Cmd.Stdin, Cmd.Stdout, Cmd.Stderr, ProcAttr.Files], effect: pass}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [UnixRights], effect: pass, data: [arg0]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Mount], effect: mount, subject: arg0, key: arg1, flags: arg3}
  - {packages: [golang.org/x/sys/unix], symbols: [MountSetattr], effect: mount, key: arg1, flags: arg3, flags-field: Attr_set, mask: 1}
  - {packages: [github.com/docker/docker/api/types/container, github.com/moby/moby/api/types/container], symbols: [HostConfig.Binds], effect: volumes}

  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGCONT]}], effect: resume}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGSTOP]}], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Tgkill], when: [{operand: arg2, is: [SIGCONT]}], effect: resume}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Signal, Process.SendSignal], when: [{operand: arg0, is: [SIGCONT]}], effect: resume}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Signal, Process.SendSignal], when: [{operand: arg0, is: [SIGSTOP]}], effect: pause}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.Resume, Process.ResumeWithContext], effect: resume}
  - {packages: [github.com/shirou/gopsutil/process], symbols: [Process.Suspend, Process.SuspendWithContext], effect: pause}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Kill, PidfdSendSignal], when: [{operand: arg1, is: [SIGKILL]}], effect: kill}
  - {packages: [os, github.com/shirou/gopsutil/process], symbols: [Process.Kill], effect: kill}
  - {packages: [os, os/exec], symbols: [Process.Wait, Cmd.Wait], effect: reap}

  - {packages: [plugin], symbols: [Plugin.Lookup], effect: symbol}

  - {packages: [github.com/tetratelabs/wazero], symbols: [NewRuntime, NewRuntimeWithConfig, Runtime.Instantiate, Runtime.InstantiateWithConfig, Runtime.InstantiateModule], effect: guest}
  - {packages: [github.com/tetratelabs/wazero], symbols: [Runtime.Instantiate, Runtime.InstantiateWithConfig, Runtime.InstantiateModule], effect: run-guest}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Function.Call, Function.CallWithStack], effect: run-guest}
  - {packages: [github.com/tetratelabs/wazero], symbols: [HostFunctionBuilder.WithFunc, HostFunctionBuilder.WithGoFunction, HostFunctionBuilder.WithGoModuleFunction], effect: host-function, data: [arg0]}
  - {packages: [github.com/tetratelabs/wazero], symbols: [FSConfig.WithDirMount], effect: writable, data: [arg0], key: arg1}
  - {packages: [github.com/tetratelabs/wazero], symbols: [FSConfig.WithReadOnlyDirMount], effect: read-only, data: [arg0], key: arg1}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Memory.Read], source: guest-memory, key: arg0}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Memory.ReadByte, Memory.ReadUint16Le, Memory.ReadUint32Le, Memory.ReadUint64Le], source: guest-memory, key: arg0}

  - {packages: &goja [github.com/dop251/goja, github.com/grafana/sobek, github.com/projectdiscovery/goja], symbols: [New, Runtime.RunString, Runtime.RunScript, Runtime.RunProgram], effect: guest}
  - {packages: *goja, symbols: [Runtime.RunString, Runtime.RunScript, Runtime.RunProgram, Runtime.CyclicModuleRecordEvaluate], effect: run-guest}
  - {packages: *goja, symbols: [AssertFunction, AssertConstructor], effect: guest-function}
  - {packages: *goja, symbols: [Runtime.ExportTo], effect: guest-function}
  - {packages: *goja, symbols: [Runtime.ExportTo], effect: decode, subject: arg1, derived: [arg0 -> arg1]}
  - {packages: *goja, symbols: [Runtime.Set, Object.Set], effect: expose, data: [arg1]}
  - {packages: *goja, symbols: [Runtime.ToValue, Runtime.NewArrayBuffer, Runtime.NewArray], effect: expose, data: [arg0]}
  - {packages: *goja, symbols: [ArrayBuffer.Bytes, Value.ToObject], source: guest-memory}

  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable], class: script-table}
  - {packages: [github.com/yuin/gopher-lua], symbols: [NewState, LState.DoString, LState.DoFile, LState.PCall, LState.CallByParam], effect: guest}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.DoString, LState.DoFile, LState.PCall, LState.Call, LState.CallByParam], effect: run-guest}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.Append], effect: insert, subject: recv, data: [arg0], same: ["arg0 -> recv[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.SetGlobal], effect: expose, data: [arg1]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Push], effect: expose, data: [arg0]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.CallByParam], effect: expose, data: ["arg1[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.SetField], same: ["arg2 -> arg0[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.RawSetString, LTable.RawSet, LTable.RawSetH, LTable.RawSetInt, LTable.Insert], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.RawGetString, LTable.RawGet, LTable.RawGetH, LTable.RawGetInt], effect: lookup, subject: recv, key: arg0, same: ["recv[] -> result"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.GetField], effect: lookup, subject: arg0, key: arg1, same: ["arg0[] -> result"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.CheckTable, LState.ToTable, LState.OptTable, LState.GetGlobal], source: guest-memory}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.ForEach, LState.ForEach], callbacks: now}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.NewFunction, LState.NewClosure], effect: host-function, data: [arg0]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Register, LState.PreloadModule, LState.SetFuncs, LState.RegisterModule], effect: host-function, data: [arg1]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.RaiseError, LState.ArgError, LState.Error], effect: raise}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Resume], effect: resume}

  # An MCP handler is host code that the model calls at will.
  - {packages: [github.com/mark3labs/mcp-go/server, github.com/modelcontextprotocol/go-sdk/mcp], symbols: [MCPServer.AddTool, Server.AddTool], effect: host-function, data: [arg1]}
  - {packages: [github.com/mark3labs/mcp-go/server, github.com/modelcontextprotocol/go-sdk/mcp], symbols: [MCPServer.AddSessionTool, AddTool], effect: host-function, data: [arg2]}
  - {packages: [github.com/mark3labs/mcp-go/mcp], symbols: [CallToolRequest.GetString, CallToolRequest.RequireString, CallToolRequest.GetInt, CallToolRequest.RequireInt], effect: input, key: arg0}
  - {packages: [github.com/mark3labs/mcp-go/mcp], symbols: [CallToolRequest.BindArguments], effect: decode, subject: arg0, derived: [recv -> arg0]}
