# Concurrent maps, caches, sets, prefix tables and atomics.
version: 1
models:
  # Maps.
  - packages: &maps [sync, github.com/puzpuzpuz/xsync]
    symbols: [Map.Load, Map.LoadOrStore, Map.LoadOrCompute, Map.LoadAndDelete]
    effect: lookup
    subject: recv
    key: arg0
    same: ["recv[] -> result"]
    callbacks: now
  - {packages: *maps, symbols: [Map.Store, Map.LoadOrStore, Map.LoadAndStore, Map.Swap], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: [sync], symbols: [Map.CompareAndSwap], effect: insert, subject: recv, key: arg0, data: [arg2], same: ["arg2 -> recv[]"]}
  - {packages: [github.com/puzpuzpuz/xsync], symbols: [Map.Compute, Map.LoadOrCompute], effect: insert, subject: recv, key: arg0, derived: ["arg0 -> recv"], callbacks: now}
  - {packages: *maps, symbols: [Map.Delete, Map.LoadAndDelete, Map.CompareAndDelete], effect: remove, subject: recv, key: arg0}
  - {packages: *maps, symbols: [Map.Clear, Map.DeleteMatching], effect: remove, subject: recv, callbacks: now}
  - {packages: *maps, symbols: [Map.Range, Map.RangeRelaxed], callbacks: now, same: ["recv[] -> param1"], derived: [recv -> param0]}

  # Caches.
  - packages: &caches [github.com/hashicorp/golang-lru, github.com/hashicorp/golang-lru/expirable, github.com/patrickmn/go-cache, github.com/jellydator/ttlcache, github.com/bluele/gcache]
    symbols: ["*.Get", "*.Peek", "*.PeekOrAdd", "*.GetWithExpiration", "*.GetOrSet", "*.GetOrSetFunc", "*.GetAndDelete", "*.GetIFPresent", "*.Contains", "*.Has"]
    effect: lookup
    subject: recv
    key: arg0
    same: ["recv[] -> result"]
  - packages: *caches
    symbols: ["*.Add", "*.Set", "*.SetDefault", "*.SetWithExpire", "*.Replace", "*.ContainsOrAdd", "*.PeekOrAdd", "*.GetOrSet"]
    effect: insert
    subject: recv
    key: arg0
    data: [arg1]
    same: ["arg1 -> recv[]"]
  - {packages: [github.com/jellydator/ttlcache], symbols: ["*.GetOrSetFunc"], effect: insert, subject: recv, key: arg0, derived: [arg0 -> recv], callbacks: now}
  - {packages: *caches, symbols: ["*.Remove", "*.Delete", "*.GetAndDelete"], effect: remove, subject: recv, key: arg0}
  - {packages: *caches, symbols: ["*.Purge", "*.Flush", "*.DeleteAll", "*.RemoveOldest"], effect: remove, subject: recv}
  - {packages: [github.com/jellydator/ttlcache], symbols: [Item.Value], same: [recv -> result]}
  - {packages: [github.com/jellydator/ttlcache], symbols: [Cache.Range, Cache.RangeBackwards], callbacks: now, same: ["recv[] -> param0"]}
  - {packages: [github.com/jellydator/ttlcache, github.com/patrickmn/go-cache], symbols: [Cache.OnEviction, Cache.OnInsertion, Cache.OnUpdate, cache.OnEvicted], callbacks: later}

  # Sets.
  - packages: &sets [k8s.io/apimachinery/pkg/util/sets, github.com/deckarep/golang-set]
    symbols: ["*.Has", "*.HasAll", "*.HasAny", "*.Contains", "*.ContainsOne", "*.ContainsAny", "*.ContainsAnyElement"]
    effect: search
    subject: recv
    key: arg0
  - {packages: *sets, symbols: ["*.Insert", "*.Add", "*.Append"], effect: insert, subject: recv, key: arg0, data: [arg0], same: ["arg0 -> recv[]"]}
  - {packages: [k8s.io/apimachinery/pkg/util/sets], symbols: [Insert], effect: insert, subject: arg0, key: arg1, data: [arg1], same: ["arg1 -> arg0[]"]}
  - {packages: *sets, symbols: ["*.Delete", "*.Remove", "*.RemoveAll"], effect: remove, subject: recv, key: arg0}
  - {packages: *sets, symbols: ["*.Clear", "*.Pop", "*.PopN", "*.PopAny"], effect: remove, subject: recv}
  - {packages: [github.com/deckarep/golang-set], symbols: [Set.Each], callbacks: now}
  - {packages: [github.com/deckarep/golang-set], symbols: [Set.UnmarshalJSON], derived: [arg0 -> recv]}

  # Prefix tables.
  - packages: &prefixes [github.com/gaissmai/bart, github.com/yl2chen/cidranger, go4.org/netipx]
    symbols: ["*.Contains", "*.ContainsPrefix", "*.ContainsRange", "*.OverlapsPrefix", "*.OverlapsRange", "*.ContainingNetworks", "*.Supernets"]
    effect: search
    subject: recv
    key: arg0
  - {packages: [github.com/gaissmai/bart], symbols: ["*.Get", "*.Lookup", "*.LookupPrefix", "*.LookupPrefixLPM"], effect: lookup, subject: recv, key: arg0, same: ["recv[] -> result"]}
  - {packages: [github.com/gaissmai/bart], symbols: [Table.Insert, Fast.Insert], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - packages: *prefixes
    symbols: ["*.Insert", "*.Modify", "*.Union", IPSetBuilder.Add, IPSetBuilder.AddPrefix, IPSetBuilder.AddRange, IPSetBuilder.AddSet]
    effect: insert
    subject: recv
    key: arg0
    data: [arg0]
    same: ["arg0 -> recv[]"]
    callbacks: now
  - {packages: *prefixes, symbols: ["*.Delete", "*.Remove", "*.RemovePrefix", "*.RemoveRange", "*.RemoveSet"], effect: remove, subject: recv, key: arg0}

  # Policy engines.
  - {packages: &cedar [github.com/cedar-policy/cedar-go], symbols: [Authorize], effect: search, subject: arg0, key: arg2}
  - {packages: *cedar, symbols: [PolicySet.IsAuthorized], effect: search, subject: recv, key: arg1}
  - {packages: *cedar, symbols: [PolicySet.Add], effect: insert, subject: recv, key: arg0, data: [arg1], same: ["arg1 -> recv[]"]}
  - {packages: *cedar, symbols: [PolicySet.Remove], effect: remove, subject: recv, key: arg0}
  - {packages: *cedar, symbols: ["*.UnmarshalCedar", "*.UnmarshalJSON"], derived: [arg0 -> recv]}
  - {packages: [github.com/google/cel-go/cel], symbols: [Program.Eval], effect: search, subject: recv, key: arg0}
  - {packages: [github.com/google/cel-go/cel], symbols: [Program.ContextEval], effect: search, subject: recv, key: arg1}

  # An atomic stands for the value that it holds.
  - {packages: [sync/atomic, go.uber.org/atomic], symbols: [Pointer, Value], class: cell}
  - {packages: [sync/atomic, go.uber.org/atomic], symbols: [Bool], class: flag}
  - {packages: [sync/atomic, go.uber.org/atomic], symbols: [Int32, Uint32], class: cell}
  - packages: [sync/atomic, go.uber.org/atomic]
    symbols: [Pointer.Load, Value.Load, Bool.Load, Int32.Load, Int64.Load, Uint32.Load, Uint64.Load, Pointer.Swap, Value.Swap]
    same: [recv -> result]
  - packages: [sync/atomic, go.uber.org/atomic]
    symbols: [Pointer.Store, Value.Store, Bool.Store, Int32.Store, Int64.Store, Uint32.Store, Uint64.Store, Pointer.Swap, Value.Swap, Bool.Swap, Int32.Swap, Int64.Swap, Uint32.Swap, Uint64.Swap]
    effect: replace
    subject: recv
    data: [arg0]
    same: [arg0 -> recv]
  - packages: [sync/atomic, go.uber.org/atomic]
    symbols: [Pointer.CompareAndSwap, Value.CompareAndSwap, Bool.CompareAndSwap, Int32.CompareAndSwap, Int64.CompareAndSwap, Uint32.CompareAndSwap, Uint64.CompareAndSwap]
    effect: exchange
    subject: recv
    data: [arg1]
    same: [arg1 -> recv]
  - {packages: [sync/atomic], symbols: [Int32.Or, Int64.Or, Uint32.Or, Uint64.Or], effect: insert, subject: recv, data: [arg0], derived: [arg0 -> recv]}
  - {packages: [sync/atomic], symbols: [LoadPointer, LoadInt32, LoadInt64, LoadUint32, LoadUint64], same: [arg0 -> result]}
  - {packages: [sync/atomic], symbols: [StorePointer, StoreInt32, StoreInt64, StoreUint32, StoreUint64], effect: replace, subject: arg0, data: [arg1], same: [arg1 -> arg0]}
  - {packages: [sync/atomic], symbols: [SwapPointer, SwapInt32, SwapInt64, SwapUint32, SwapUint64], effect: replace, subject: arg0, data: [arg1], same: [arg1 -> arg0]}
  - packages: [sync/atomic]
    symbols: [CompareAndSwapPointer, CompareAndSwapInt32, CompareAndSwapInt64, CompareAndSwapUint32, CompareAndSwapUint64]
    effect: exchange
    subject: arg0
    data: [arg2]
    same: [arg2 -> arg0]
  - {packages: [sync/atomic], symbols: [OrInt32, OrInt64, OrUint32, OrUint64], effect: insert, subject: arg0, data: [arg1], derived: [arg1 -> arg0]}
  - {packages: [sync/atomic], symbols: [Int32.And, Int64.And, Uint32.And, Uint64.And], effect: remove, subject: recv}
  - {packages: [sync/atomic], symbols: [AndInt32, AndInt64, AndUint32, AndUint64], effect: remove, subject: arg0}
