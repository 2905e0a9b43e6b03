# The parts of each API in which a function without a row would change a finding. Both lists hold patterns, as of path.Match.
# Those under irrelevant go by the last part of a name. No rule needs more of those functions than what holds of any call without a model.
- packages: [os]
  members: "File.* Root.* Open* Create* ReadFile WriteFile Process.*"
  irrelevant: "Ch* Lchown Link Symlink Lstat Stat Mkdir* Remove* Name Close Seek Set*Deadline SyscallConn Truncate WriteTo Release WithHandle"
- packages: [os/exec]
  members: "* Cmd.*"
  irrelevant: "Environ Std*Pipe String"
- packages: [sync]
  members: "Map.* Mutex.* RWMutex.* WaitGroup.* Once.* Once*"
  irrelevant: "RLocker Add Done"
- packages: [sync/atomic]
  members: "* Bool.* Int32.* Int64.* Uint32.* Uint64.* Pointer.* Value.*"
  irrelevant: "Add* *Uintptr"
- packages: [bufio]
  members: "Writer.* Reader.Read* New*"
  irrelevant: "NewReadWriter Available* Buffered Reset Size"
- packages: [bytes]
  members: "Cut* Trim* Split* Fields*"
- packages: [net]
  members: "Dial* Dialer.* Lookup* Resolver.*"
  irrelevant: "DialUnix *MultipathTCP LookupAddr LookupCNAME LookupMX LookupNS LookupPort LookupSRV LookupTXT"
- packages: [net/http]
  members: "Client.*"
  irrelevant: "CloseIdleConnections"
- packages: [golang.org/x/sys/unix]
  members: "Open* Dup* Mmap* Memfd* Prctl* Ptrace* Pwrite* Write* Pidfd* Close* Mount* Accept* Fsync Fdatasync"
  irrelevant: "PrctlArg5Ptr PtraceDenyAttach PtracePoke* PtraceSetOptions PtraceSingleStep"
- packages: [golang.org/x/sync/errgroup, golang.org/x/sync/singleflight]
  members: "Group.*"
  irrelevant: "SetLimit Forget"
- packages: [database/sql, github.com/jmoiron/sqlx]
  members: "DB.* Tx.* Conn.* Stmt.* NamedStmt.* Row.*"
  irrelevant: "Begin* MustBegin* Rollback Close Conn Connx Ping* Raw Driver* SetConnMax* SetMax* Stats BindNamed MapperFunc Unsafe Column*"
- packages: [github.com/jackc/pgx, github.com/jackc/pgx/pgxpool]
  members: "Conn.* Pool.* Tx.* Batch.* Begin* Collect* AppendRows ForEachRow"
  irrelevant: "Len Begin BeginTx Rollback Close Config Conn Deallocate* IsClosed LoadType* PgConn Ping Prepare TypeMap LargeObjects Hijack Release Acquire
    AcquireAllIdle Reset Stat"
- packages: [gorm.io/gorm]
  members: "DB.* Interface.* CreateInterface.* ChainInterface.* ExecInterface.*"
  irrelevant: "Build Count Distinct Group Having *Joins Limit MapColumns Not Offset Omit Or Order Preload Select Set Table Where AddError Assign
    Association Attrs AutoMigrate Callback Clauses DB Debug FirstOrInit Get Instance* Migrator Model Raw Rollback* SavePoint Session
    SetupJoinTable ToSQL Unscoped Use WithContext"
- packages: [github.com/redis/go-redis]
  members: "StringCmdable.* SetCmdable.* HashCmdable.* ListCmdable.* Pipeliner.*"
  irrelevant: "H*Expire* H*TTL HPersist HGetDel HGetEX* *Incr* Decr* *Len HRandField* HScanNoValues LMPop LMove LPop* LPos* LTrim RPop* BatchProcess Cmds
    Discard Process SCard SDiff* SInter* SPop* SRandMember* SUnionStore DelExArgs Digest GetRange LCS SetIF*Get"
- packages: [go.mongodb.org/mongo-driver/mongo]
  members: "Collection.Insert* Collection.Update* Collection.Replace* Collection.Delete* Collection.Find*"
- packages: [go.etcd.io/bbolt]
  members: "DB.* Tx.* Bucket.* Cursor.*"
  irrelevant: "CreateBucket* DeleteBucket MoveBucket Cursor Bucket Delete Inspect *Sequence Root Stats Tx Writable Begin Rollback Close *String Info
    IsReadOnly Logger Path Check Copy* DB ID Page Size WriteTo"
- packages: [github.com/google/renameio]
  members: "* PendingFile.*"
  irrelevant: "IgnoreUmask With* Cleanup Close Symlink* TempDir"
- packages: [github.com/hashicorp/golang-lru, github.com/hashicorp/golang-lru/expirable, github.com/jellydator/ttlcache]
  members: "Cache.* TwoQueueCache.* LRU.*"
  irrelevant: "GetOldest Keys Len Resize Values DeleteExpired Items Metrics Start Stop Touch"
- packages: [github.com/patrickmn/go-cache]
  members: "cache.*"
  irrelevant: "Decrement* Increment* DeleteExpired Item* Load* Save*"
- packages: [github.com/puzpuzpuz/xsync]
  members: "Map.*"
  irrelevant: "All* Size Stats"
- packages: [k8s.io/apimachinery/pkg/util/sets, github.com/deckarep/golang-set]
  members: "Set.* String.*"
  irrelevant: "Clone *Difference Equal Intersect* Is* Len Cardinality Union *List ToSlice Iter* Marshal* UnmarshalBSONValue String"
- packages: [github.com/gaissmai/bart, github.com/yl2chen/cidranger]
  members: "Table.* Fast.* Lite.* Ranger.*"
  irrelevant: "All* Clone *Persist DumpList* Equal Fprint Marshal* Overlaps Overlaps[46] Size* Subnets Aggregate CoveredNetworks Len"
- packages: [github.com/spf13/viper]
  members: "Viper.*"
  irrelevant: "*Remote* AllKeys *Env* Bind* ConfigFileUsed Debug* GetDuration GetFloat64 GetSizeInBytes GetTime GetUint8 GetUint64 InConfig IsSet
    RegisterAlias SetConfigPermissions SetConfigType SetFs SetTypeByDefaultValue WatchConfig WriteConfigTo"
- packages: [github.com/knadh/koanf]
  members: "Koanf.*"
  irrelevant: "All *Bools *Bytes Copy Cut Delim *Duration Exists *Float64* *Int64* *IntMap Key* MapKeys Marshal Print Raw Slices Sprint *Time"
- packages: [github.com/landlock-lsm/go-landlock/landlock]
  members: "* Config.*"
  irrelevant: "Bind* Connect* CompositeRule *Logging* NewRulesetFD Quiet* String MustConfig NewConfig RODirs ROFiles"
- packages: [github.com/seccomp/libseccomp-golang]
  members: "Notif*"
- packages: [github.com/google/nftables]
  members: "Conn.*"
  irrelevant: "*Flowtable *Monitor *Obj* AddTable CreateTable CloseLasting Get* List*"
- packages: [github.com/coreos/go-iptables/iptables]
  members: "IPTables.*"
  irrelevant: "*Exists DeleteChain RenameChain GetIptablesVersion HasRandomFully List* ParseStat Proto *Stats"
- packages: [github.com/florianl/go-nfqueue]
  members: "Nfqueue.*"
  irrelevant: "Close SetOption"
- packages: [github.com/cilium/ebpf]
  members: "Map.*"
  irrelevant: "BatchLookup* Close Flags Handle Info IsPinned Iterate *Size MaxEntries NextKey* Pin Unpin String Type"
- packages: [github.com/cilium/ebpf/link]
  members: "Attach* Raw* Link.*"
  irrelevant: "AttachFreplace AttachIter AttachNetNs AttachRawTracepoint AttachStructOps AttachTracing Info Pin Unpin"
- packages: [github.com/shirou/gopsutil/process]
  members: "Process.*"
  irrelevant: "Background* Foreground* CPU* Children* Parent* Connections* IO* IsRunning* Memory* Nice* Num* OpenFiles* PageFaults* Percent* Rlimit*
    Status* String Terminal* Threads* Times*"
- packages: [github.com/creack/pty]
  members: "Start*"
- packages: [github.com/miekg/dns]
  members: "Exchange* Client.*"
  irrelevant: "Dial*"
- packages: [github.com/gorilla/websocket]
  members: "Conn.*Read*"
  irrelevant: "SetRead*"
- packages: [github.com/gin-gonic/gin]
  members: "Context.*Bind*"
- packages: [github.com/godbus/dbus]
  members: "Conn.Export*"
- packages: [github.com/tetratelabs/wazero]
  members: "FSConfig.* HostFunctionBuilder.* Runtime.*"
  irrelevant: "WithFSMount Export With*Name* CloseWithExitCode CompileModule Module NewHostModuleBuilder"
- packages: [github.com/tetratelabs/wazero/api]
  members: "Memory.* Function.*"
  irrelevant: "Definition Grow Size Write*"
- packages: [github.com/dop251/goja, github.com/grafana/sobek, github.com/projectdiscovery/goja]
  members: "Runtime.Run* Runtime.New* Runtime.To* Runtime.Export* Runtime.Set Object.Set* Object.Define* Assert*"
  irrelevant: "DefineAccessor* SetPrototype New*Error NewObject NewPromise NewProxy"
- packages: [github.com/yuin/gopher-lua]
  members: "LTable.* LState.Do* LState.*Call* LState.Set*"
  irrelevant: "RemoveCallerFrame SetContext SetFEnv SetLocal SetMetatable SetMx SetTop SetUpvalue Len MaxN Next String Type"
- packages: [go.starlark.net/starlark]
  members: "Exec* Eval* Call Program.Init Set.* Dict.* List.*"
  irrelevant: "Attr* CompareSameType Entries Elements Hash Index Items Iterate Keys Len Slice String Truth Type Union *Difference Intersection Is*"
- packages: [github.com/extism/go-sdk]
  members: "New* Plugin.Call*"
- packages: [log, github.com/sirupsen/logrus, k8s.io/klog, github.com/golang/glog, go.uber.org/zap, github.com/rs/zerolog, github.com/rs/zerolog/log, github.com/charmbracelet/log, charm.land/log]
  members: "Fatal* Panic* Exit* *.Fatal* *.Panic*"
