# Plugins, WebAssembly and scripts that run in the process.
version: 1
models:
  - {packages: [plugin], symbols: [Plugin.Lookup], effect: symbol}

  - {packages: [github.com/tetratelabs/wazero], symbols: [NewRuntime, NewRuntimeWithConfig, Runtime.Instantiate, Runtime.InstantiateWithConfig, Runtime.InstantiateModule], effect: guest}
  - {packages: [github.com/tetratelabs/wazero], symbols: [Runtime.Instantiate, Runtime.InstantiateWithConfig, Runtime.InstantiateModule], effect: run-guest}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Function.Call, Function.CallWithStack], effect: run-guest}
  - {packages: [github.com/tetratelabs/wazero], symbols: [HostFunctionBuilder.WithFunc, HostFunctionBuilder.WithGoFunction, HostFunctionBuilder.WithGoModuleFunction], effect: host-function, data: [arg0]}
  - {packages: [github.com/tetratelabs/wazero], symbols: [FSConfig.WithDirMount], effect: writable, data: [arg0], key: arg1}
  - {packages: [github.com/tetratelabs/wazero], symbols: [FSConfig.WithReadOnlyDirMount], effect: read-only, data: [arg0], key: arg1}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Memory.Read], source: guest-memory, key: arg0}
  - {packages: [github.com/tetratelabs/wazero/api], symbols: [Memory.ReadByte, Memory.ReadUint16Le, Memory.ReadUint32Le, Memory.ReadUint64Le, Memory.ReadFloat32Le, Memory.ReadFloat64Le], source: guest-memory, key: arg0}

  - {packages: &goja [github.com/dop251/goja, github.com/grafana/sobek, github.com/projectdiscovery/goja, "*/goja", "*/sobek"], symbols: [New, Runtime.RunString, Runtime.RunScript, Runtime.RunProgram], effect: guest}
  - {packages: *goja, symbols: [Runtime.RunString, Runtime.RunScript, Runtime.RunProgram, Runtime.New, Runtime.CyclicModuleRecordEvaluate], effect: run-guest}
  - {packages: *goja, symbols: [AssertFunction, AssertConstructor], effect: guest-function}
  - {packages: *goja, symbols: [Runtime.ExportTo], effect: guest-function}
  - {packages: *goja, symbols: [Runtime.ExportTo], effect: decode, subject: arg1, derived: [arg0 -> arg1]}
  - {packages: *goja, symbols: [Runtime.Set, Object.Set, Object.SetSymbol, Object.DefineDataProperty, Object.DefineDataPropertySymbol], effect: expose, data: [arg1]}
  - {packages: *goja, symbols: [Runtime.ToValue, Runtime.NewArrayBuffer, Runtime.NewArray, Runtime.NewDynamicObject, Runtime.NewDynamicArray], effect: expose, data: [arg0]}
  - {packages: *goja, symbols: [ArrayBuffer.Bytes, Value.ToObject], source: guest-memory}

  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable], class: script-table}
  - {packages: [github.com/yuin/gopher-lua], symbols: [NewState, LState.DoString, LState.DoFile, LState.PCall, LState.CallByParam], effect: guest}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.DoString, LState.DoFile, LState.PCall, LState.Call, LState.CallByParam, LState.CallMeta], effect: run-guest}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.Append], effect: insert, subject: recv, data: [arg0], same: ["arg0 -> recv[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.Remove], effect: remove, subject: recv}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.SetGlobal], effect: expose, data: [arg1]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Push], effect: expose, data: [arg0]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.CallByParam], effect: expose, data: ["arg1[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.SetField, LState.SetTable], same: ["arg2 -> arg0[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.RawSetString, LTable.RawSet, LTable.RawSetH, LTable.RawSetInt, LTable.Insert], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.RawGetString, LTable.RawGet, LTable.RawGetH, LTable.RawGetInt], effect: lookup, subject: recv, key: arg0, same: ["recv[] -> result"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.GetField], effect: lookup, subject: arg0, key: arg1, same: ["arg0[] -> result"]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.CheckTable, LState.ToTable, LState.OptTable, LState.GetGlobal], source: guest-memory}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LTable.ForEach, LState.ForEach, LState.GPCall], callbacks: now}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.NewFunction, LState.NewClosure], effect: host-function, data: [arg0]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Register, LState.PreloadModule, LState.SetFuncs, LState.RegisterModule], effect: host-function, data: [arg1]}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.RaiseError, LState.ArgError, LState.Error], effect: raise}
  - {packages: [github.com/yuin/gopher-lua], symbols: [LState.Resume], effect: resume}

  - {packages: &extism [github.com/extism/go-sdk], symbols: [NewPlugin, NewCompiledPlugin, CompiledPlugin.Instance], effect: guest}
  - {packages: *extism, symbols: [Plugin.Call, Plugin.CallWithContext], effect: run-guest}
  - {packages: *extism, symbols: [NewHostFunctionWithStack], effect: host-function, data: [arg1]}
  - {packages: *extism, symbols: [Manifest.AllowedPaths], effect: writable}
  - {packages: *extism, symbols: [Manifest.AllowedHosts], effect: network}

  - {packages: &wazergo [github.com/stealthrocket/wazergo], symbols: [F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12], effect: host-function, data: [arg0]}
  - {packages: *wazergo, symbols: [Instantiate, MustInstantiate], effect: guest}
  - {packages: *wazergo, symbols: [OptionFunc, Configure], callbacks: once}
  - {packages: [github.com/stealthrocket/wazergo/types], symbols: [Bytes, Array, Pointer.Object, Pointer.UnsafeSlice, List.UnsafeSlice], source: guest-memory}

  - {packages: &starlark [go.starlark.net/starlark], symbols: [Dict, List, Set], class: script-table}
  - packages: *starlark
    symbols: &evaluations [ExecFile, ExecFileOptions, ExecREPLChunk, Eval, EvalOptions, EvalExpr, EvalExprOptions, Program.Init, Call]
    effect: guest
  - {packages: *starlark, symbols: *evaluations, effect: run-guest}
  - {packages: *starlark, symbols: [Program.Init], effect: expose, data: [arg1]}
  - {packages: *starlark, symbols: [ExecREPLChunk, EvalExpr, Call], effect: expose, data: [arg2]}
  - {packages: *starlark, symbols: [ExecFile, Eval, EvalExprOptions], effect: expose, data: [arg3]}
  - {packages: *starlark, symbols: [ExecFileOptions, EvalOptions], effect: expose, data: [arg4]}
  - {packages: *starlark, symbols: [NewBuiltin], effect: host-function, data: [arg1]}
  - {packages: *starlark, symbols: [Set.Has, List.Has], effect: search, subject: recv, key: arg0}
  - {packages: *starlark, symbols: [Dict.Get], effect: lookup, subject: recv, key: arg0, same: ["recv[] -> result"]}
  - {packages: *starlark, symbols: [Set.Insert, Set.InsertAll, List.Append], effect: insert, subject: recv, data: [arg0], same: ["arg0 -> recv[]"]}
  - {packages: *starlark, symbols: [Dict.SetKey, List.SetIndex], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: *starlark, symbols: [Set.Delete, Dict.Delete], effect: remove, subject: recv, key: arg0}
  - {packages: *starlark, symbols: [Set.Clear, Dict.Clear, List.Clear], effect: remove, subject: recv}
  - {packages: *starlark, symbols: [Set.Freeze, Dict.Freeze, List.Freeze, StringDict.Freeze, Value.Freeze], effect: freeze, subject: recv}

  # An MCP handler is host code that the model calls at will.
  - {packages: [github.com/mark3labs/mcp-go/server, github.com/modelcontextprotocol/go-sdk/mcp], symbols: [MCPServer.AddTool, MCPServer.AddTaskTool, Server.AddTool], effect: host-function, data: [arg1]}
  - {packages: [github.com/mark3labs/mcp-go/server, github.com/modelcontextprotocol/go-sdk/mcp], symbols: [MCPServer.AddSessionTool, AddTool], effect: host-function, data: [arg2]}
  - {packages: [github.com/mark3labs/mcp-go/mcp], symbols: [CallToolRequest.GetString, CallToolRequest.RequireString, CallToolRequest.GetInt, CallToolRequest.RequireInt,
      CallToolRequest.GetStringSlice, CallToolRequest.RequireStringSlice], effect: input, key: arg0}
  - {packages: [github.com/mark3labs/mcp-go/mcp], symbols: [CallToolRequest.BindArguments], effect: decode, subject: arg0, derived: [recv -> arg0]}
