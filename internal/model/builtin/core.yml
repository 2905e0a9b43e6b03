# The language's built-in functions, lists, locks, errors, logs and text.
version: 1
models:
  - {packages: [builtin], symbols: [append], same: [arg0 -> result, "arg1[] -> result[]"]}
  - {packages: [builtin], symbols: [copy], effect: insert, subject: arg0, same: ["arg1[] -> arg0[]"]}
  - {packages: [builtin], symbols: [delete], effect: remove, subject: arg0, key: arg1}
  - {packages: [builtin], symbols: [clear], effect: remove, subject: arg0}
  - {packages: [builtin], symbols: [String, StringData, Slice, SliceData, Add], same: [arg0 -> result]}

  - packages: [slices, maps, golang.org/x/exp/slices, golang.org/x/exp/maps, sort, strings, bytes, iter, path/filepath, io/fs, regexp, flag, github.com/samber/lo, github.com/bmatcuk/doublestar]
    symbols: ["*"]
    callbacks: now
  - packages: [slices, maps, golang.org/x/exp/slices, golang.org/x/exp/maps]
    symbols: [Clone, Collect, Sorted, SortedFunc, SortedStableFunc, Values, All, Backward, Repeat]
    same: ["arg0[] -> result[]"]
    callbacks: now
  - {packages: [slices], symbols: [Concat], effect: flatten, same: ["arg0[] -> result[]"]}
  - {packages: [slices, golang.org/x/exp/slices], symbols: [Clip, Grow, Compact, CompactFunc], same: [arg0 -> result], callbacks: now}
  - {packages: [slices, golang.org/x/exp/slices], symbols: [Delete, DeleteFunc], effect: filter, subject: arg0, same: [arg0 -> result], callbacks: now}
  - {packages: [slices, golang.org/x/exp/slices], symbols: [Insert], same: [arg0 -> result, "arg2[] -> result[]"]}
  - {packages: [slices, bytes], symbols: [Chunk, Split, SplitN, SplitAfter, SplitAfterN, SplitSeq, SplitAfterSeq, Fields, FieldsFunc, FieldsSeq, FieldsFuncSeq, Lines], same: ["arg0 -> result[]"], callbacks: now}
  - {packages: [bytes], symbols: [TrimSpace, Trim, TrimLeft, TrimRight, TrimPrefix, TrimSuffix, TrimFunc, TrimLeftFunc, TrimRightFunc, CutPrefix, CutSuffix], same: [arg0 -> result], callbacks: now}
  - {packages: [bytes], symbols: [Cut], same: [arg0 -> result, arg0 -> result1]}
  - {packages: [net], symbols: [IP.To4, IP.To16], same: [recv -> result]}
  # A field that is picked by its number may be any, so it stands for the whole.
  - {packages: [reflect], symbols: [ValueOf, Indirect], same: [arg0 -> result]}
  - {packages: [reflect], symbols: [Value.Field, Value.Elem, Value.Interface], same: [recv -> result]}
  - {packages: [slices], symbols: [AppendSeq], same: [arg0 -> result, "arg1[] -> result[]"]}
  - packages: [slices, golang.org/x/exp/slices, sort]
    symbols: [Contains, Index, BinarySearch, BinarySearchFunc, SearchStrings, SearchInts]
    effect: search
    subject: arg0
    key: arg1
    callbacks: now
  - {packages: [strings, bytes], symbols: [Index], effect: search, subject: arg0, key: arg1}
  - {packages: [maps, golang.org/x/exp/maps], symbols: [Copy, Insert], effect: insert, subject: arg0, data: [arg1], same: ["arg1[] -> arg0[]"]}
  - {packages: [maps, golang.org/x/exp/maps], symbols: [DeleteFunc], effect: remove, subject: arg0, callbacks: now}
  - {packages: [cmp], symbols: [Or], same: ["arg0[] -> result"]}
  - {packages: [container/list], symbols: [List.PushBack, List.PushFront], effect: insert, subject: recv, data: [arg0], same: ["arg0 -> recv[]"]}
  - {packages: [container/list], symbols: [List.Remove], effect: remove, subject: recv}

  # Locks, goroutines and waiting.
  - {packages: [sync], symbols: [Mutex, RWMutex, Once, WaitGroup, Cond], class: lock}
  - {packages: [sync], symbols: [Mutex.Lock, RWMutex.Lock, Locker.Lock, Mutex.TryLock, RWMutex.TryLock], effect: lock, subject: recv}
  - {packages: [sync], symbols: [RWMutex.RLock, RWMutex.TryRLock], effect: read-lock, subject: recv}
  - {packages: [sync], symbols: [Mutex.Unlock, RWMutex.Unlock, RWMutex.RUnlock, Locker.Unlock], effect: unlock, subject: recv}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Flock], when: [{operand: arg1, is: [2, 6]}], effect: lock, subject: arg0}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Flock], when: [{operand: arg1, is: [8]}], effect: unlock, subject: arg0}
  - {packages: [github.com/gofrs/flock], symbols: [Flock.Lock, Flock.TryLock, Flock.TryLockContext], effect: lock, subject: recv}
  - {packages: [github.com/gofrs/flock], symbols: [Flock.Unlock, Flock.Close], effect: unlock, subject: recv}
  - {packages: [sync], symbols: [Once.Do], callbacks: once}
  - {packages: [sync], symbols: [OnceFunc, OnceValue, OnceValues], callbacks: once, source: opaque}
  - {packages: [sync, golang.org/x/sync/errgroup], symbols: [WaitGroup.Go, Group.Go, Group.TryGo], callbacks: concurrently}
  - {packages: [sync, golang.org/x/sync/errgroup], symbols: [WaitGroup.Wait, Group.Wait], effect: join}
  - {packages: ["*"], symbols: [Go], callbacks: concurrently}
  - {packages: [golang.org/x/sync/singleflight], symbols: [Group.Do], callbacks: now}
  - {packages: [golang.org/x/sync/singleflight], symbols: [Group.DoChan], callbacks: concurrently}
  - {packages: [github.com/cenkalti/backoff, github.com/avast/retry-go], symbols: ["*"], callbacks: now}
  - {packages: [sync], symbols: [Cond.Wait], effect: wait}
  - {packages: [time], symbols: [Sleep], effect: sleep}
  - {packages: [time], symbols: [Now], source: opaque}
  - {packages: [net], symbols: [Interfaces, InterfaceAddrs], source: opaque}
  - {packages: [github.com/google/uuid], symbols: [New, NewString, NewRandom, NewV7], source: unique}
  - {packages: [crypto/rand], symbols: [Text], source: unique}
  - {packages: [runtime], symbols: [LockOSThread], effect: pin}
  - {packages: [runtime], symbols: [UnlockOSThread], effect: unpin}

  # These keep their callbacks, for timers and for events.
  - {packages: [time, context], symbols: [AfterFunc], callbacks: later}
  - {packages: [github.com/robfig/cron], symbols: [Cron.AddFunc], callbacks: later}
  - {packages: [github.com/florianl/go-nfqueue, github.com/florianl/go-nflog], symbols: [Nfqueue.Register, Nfqueue.RegisterWithErrorFunc, Nflog.Register, Nflog.RegisterWithErrorFunc], callbacks: later}
  - {packages: [github.com/elazarl/goproxy, github.com/stripe/goproxy], symbols: [ReqProxyConds.DoFunc, ReqProxyConds.HandleConnectFunc, ProxyConds.DoFunc], callbacks: later}

  # Command-line frameworks call their actions once, as main would.
  - {packages: [github.com/spf13/cobra, github.com/urfave/cli, gopkg.in/urfave/cli.v1, github.com/peterbourgon/ff/ffcli, github.com/spf13/pflag], symbols: ["*"], callbacks: once}

  # So does a test, with its subtests and its clean-up.
  - {packages: [testing], symbols: ["*"], callbacks: once}

  - {packages: ["*"], symbols: [App.Action, App.Before, Command.Action, Command.Run, Command.RunE, Command.Exec], callbacks: once}

  - {packages: [context], symbols: [WithValue], effect: context-put, key: arg1, data: [arg2], same: [arg0 -> result]}
  - {packages: [context], symbols: [Context.Value], effect: context-get, key: arg0}
  - {packages: [context], symbols: [WithCancel, WithCancelCause, WithTimeout, WithDeadline, WithoutCancel], same: [arg0 -> result]}

  # Errors, logs and exits.
  - {packages: [errors, fmt, github.com/pkg/errors], symbols: [New, Errorf], effect: fail}
  - {packages: [context], symbols: [Context.Done], effect: done, subject: recv}
  - {packages: [context], symbols: [Context.Err], effect: done-error, subject: recv}
  - {packages: [context], symbols: [Cause], effect: done-error, subject: arg0}
  - {packages: [google.golang.org/grpc/status], symbols: [Error, Errorf], effect: fail}
  - {packages: [errors, github.com/pkg/errors], symbols: [Join, Wrap, Wrapf, WithStack, WithMessage], effect: combine, data: [arg0]}
  - {packages: [os, syscall, golang.org/x/sys/unix, runtime], symbols: [Exit, Goexit], effect: exit}
  # An event of zerolog's is taken to be sent.
  - packages: [log, github.com/sirupsen/logrus, k8s.io/klog, github.com/golang/glog, go.uber.org/zap, github.com/rs/zerolog, github.com/rs/zerolog/log, github.com/charmbracelet/log, charm.land/log]
    symbols: [Fatal, Fatalf, Fatalln, FatalDepth, Exit, Exitf, Exitln, Panic, Panicf, Panicln, Logger.Fatal, Logger.Fatalf, Logger.Fatalln, Logger.Panic, Logger.Panicf, Logger.Panicln,
      Entry.Fatal, Entry.Fatalf, Entry.Fatalln, Entry.Panic, Entry.Panicf, Entry.Panicln, StdLogger.Fatal, StdLogger.Fatalf, StdLogger.Fatalln,
      SugaredLogger.Fatal, SugaredLogger.Fatalf, SugaredLogger.Fatalln, SugaredLogger.Fatalw, SugaredLogger.Panic, SugaredLogger.Panicf, SugaredLogger.Panicln, SugaredLogger.Panicw,
      FatalFn, PanicFn, Logger.FatalFn, Logger.PanicFn, StdLogger.Panic, StdLogger.Panicf, StdLogger.Panicln, FatalDepthf, FatalfDepth, FatallnDepth, ExitDepth, ExitDepthf, ExitfDepth, ExitlnDepth,
      FatalContext, FatalContextf, FatalContextDepth, FatalContextDepthf, ExitContext, ExitContextf, ExitContextDepth, ExitContextDepthf]
    effect: exit
  - packages: [log, log/slog, github.com/sirupsen/logrus, k8s.io/klog, github.com/golang/glog, go.uber.org/zap, github.com/rs/zerolog, github.com/rs/zerolog/log, github.com/charmbracelet/log, charm.land/log, github.com/prometheus/client_golang/prometheus, expvar]
    symbols: ["*"]
    effect: log
    source: opaque
    callbacks: now
  - {packages: [fmt], symbols: [Print, Printf, Println], effect: log}
  - {packages: [builtin], symbols: [print, println], effect: log}

  # Text.
  - {packages: [strings, bytes, hash], symbols: [Builder, Buffer, Reader, Hash, Hash32, Hash64], class: memory}
  - {packages: [fmt], symbols: [Sprintf], effect: format, subject: arg0, data: [arg1]}
  - {packages: [fmt], symbols: [Appendf, Fprintf], effect: format, subject: arg1, data: [arg2]}
  - {packages: [path, path/filepath], symbols: [Join], effect: join-path, data: [arg0]}
  - {packages: [strings], symbols: [Join], effect: concat, subject: arg0, data: [arg1]}
  - packages: [path, path/filepath, strings, strconv, os, github.com/mitchellh/go-homedir]
    symbols: [Clean, Abs, EvalSymlinks, FromSlash, ToSlash, TrimSpace, ExpandEnv, Expand, NewReader, Quote, ReplaceAll, Replacer.Replace]
    effect: keep-text
    subject: arg0
  - {packages: [os, os/user, github.com/mitchellh/go-homedir, github.com/adrg/xdg], symbols: [UserHomeDir, UserConfigDir, User.HomeDir, Dir, Home, ConfigHome, ConfigFile], source: home}
  - packages: [path, path/filepath, strings, golang.org/x/net/idna, net/netip]
    symbols: [Clean, Abs, EvalSymlinks, ToLower, TrimSuffix, TrimPrefix, TrimRight, ToASCII, Profile.ToASCII, Prefix.Masked, Dir]
    effect: canonicalize
  - {packages: [path, path/filepath], symbols: [Abs, EvalSymlinks, Dir], effect: relocate}
  - packages: [strings, bytes]
    symbols: [Builder.WriteString, Builder.Write, Builder.WriteByte, Builder.WriteRune, Buffer.WriteString, Buffer.Write, Buffer.WriteByte]
    derived: [arg0 -> recv]
  - packages: [encoding/binary]
    symbols: [littleEndian.PutUint16, littleEndian.PutUint32, littleEndian.PutUint64, bigEndian.PutUint16, bigEndian.PutUint32, bigEndian.PutUint64]
    derived: [arg1 -> arg0]
  - {packages: [crypto/sha256, crypto/sha512, crypto/sha3], symbols: [Sum224, Sum256, Sum384, Sum512, Sum512_256], effect: digest, data: [arg0]}
  - {packages: [hash], symbols: [Hash.Sum], effect: digest, data: [recv]}
  - {packages: [crypto/ed25519, crypto/ecdsa, crypto/rsa], symbols: [Verify, VerifyWithOptions, VerifyASN1, VerifyPSS, VerifyPKCS1v15], effect: verify, data: [arg1...]}
  - {packages: [crypto/cipher], symbols: [AEAD.Open], effect: verify, data: [arg2], derived: [arg2 -> result]}
  - {packages: [crypto/rand], symbols: [Text], source: stable}
