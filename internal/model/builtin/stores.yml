# Databases, with their transactions and their ways of failing.
version: 1
models:
  # SQL. The text of a statement says whether it writes, whichever method runs it.
  - {packages: [database/sql, github.com/jmoiron/sqlx, github.com/jackc/pgx, github.com/jackc/pgx/pgxpool], symbols: [Tx], class: transaction}
  - {packages: [database/sql, github.com/jackc/pgx, github.com/jackc/pgx/pgxpool], symbols: [Tx.Commit], effect: commit}
  - packages: &classic [database/sql, github.com/jmoiron/sqlx]
    symbols: ["*.Exec", "*.MustExec", "*.NamedExec", "*.Query", "*.Queryx", "*.NamedQuery", "*.QueryRow", "*.QueryRowx"]
    effect: query
    subject: arg0
    data: [arg0...]
  - packages: *classic
    symbols: ["*.ExecContext", "*.MustExecContext", "*.NamedExecContext", "*.QueryContext", "*.QueryxContext", "*.NamedQueryContext", "*.QueryRowContext", "*.QueryRowxContext"]
    effect: query
    subject: arg1
    data: [arg1...]
  - {packages: *classic, symbols: ["*.Query", "*.Queryx", "*.QueryRow", "*.QueryRowx"], effect: lookup, subject: recv, key: arg1, derived: [recv -> result]}
  - {packages: *classic, symbols: ["*.QueryContext", "*.QueryxContext", "*.QueryRowContext", "*.QueryRowxContext"], effect: lookup, subject: recv, key: arg2, derived: [recv -> result]}
  - {packages: &sqlx [github.com/jmoiron/sqlx], symbols: [MustExec, NamedExec, NamedQuery, DB.Get, Tx.Get], effect: query, subject: arg1, data: [arg1...]}
  - {packages: *sqlx, symbols: [MustExecContext, NamedExecContext, NamedQueryContext, DB.GetContext, Tx.GetContext, Conn.GetContext], effect: query, subject: arg2, data: [arg2...]}
  - {packages: *sqlx, symbols: [DB.Get, Tx.Get, Stmt.Get, NamedStmt.Get, "*.Select", "*.StructScan", "*.MapScan"], effect: restore, derived: [recv -> arg0]}
  - {packages: *sqlx, symbols: [DB.GetContext, Tx.GetContext, Conn.GetContext, Stmt.GetContext, NamedStmt.GetContext, "*.SelectContext"], effect: restore, derived: [recv -> arg1]}
  - {packages: *classic, symbols: [Open, MustOpen, Connect, MustConnect], effect: open-store, subject: arg1, data: [arg0]}
  # A prepared statement stands for its text.
  - {packages: *classic, symbols: ["*.Prepare", "*.Preparex", "*.PrepareNamed", "*.Rebind", Tx.Stmt, Tx.Stmtx, Tx.NamedStmt], effect: keep-text, subject: arg0}
  - {packages: *classic, symbols: ["*.PrepareContext", "*.PreparexContext", "*.PrepareNamedContext", Tx.StmtContext, Tx.StmtxContext, Tx.NamedStmtContext], effect: keep-text, subject: arg1}
  - packages: *classic
    symbols: [Stmt.Exec, Stmt.ExecContext, Stmt.MustExec, Stmt.MustExecContext, NamedStmt.Exec, NamedStmt.ExecContext, NamedStmt.MustExec, NamedStmt.MustExecContext]
    effect: record
    data: [arg0...]
  - packages: *classic
    symbols: [Stmt.Query, Stmt.QueryContext, Stmt.QueryRow, Stmt.QueryRowContext, Stmt.Queryx, Stmt.QueryxContext, Stmt.QueryRowx, Stmt.QueryRowxContext,
      NamedStmt.Query, NamedStmt.QueryContext, NamedStmt.QueryRow, NamedStmt.QueryRowContext, NamedStmt.Queryx, NamedStmt.QueryxContext, NamedStmt.QueryRowx, NamedStmt.QueryRowxContext]
    effect: query
    subject: recv
    data: [arg0...]
  - {packages: &pgx [github.com/jackc/pgx, github.com/jackc/pgx/pgxpool], symbols: ["*.Exec", "*.Query", "*.QueryRow"], effect: query, subject: arg1, data: [arg1...]}
  - {packages: *pgx, symbols: ["*.Query", "*.QueryRow"], effect: lookup, subject: recv, key: arg2, derived: [recv -> result]}
  - {packages: *pgx, symbols: ["*.CopyFrom"], effect: record, data: [arg1...]}
  - {packages: *pgx, symbols: ["*.SendBatch"], effect: commit}
  - {packages: [github.com/jackc/pgx], symbols: [BeginFunc, BeginTxFunc], effect: commit, callbacks: now}
  - {packages: [github.com/jackc/pgx], symbols: [Conn.WaitForNotification], effect: wait}
  - {packages: [github.com/jackc/pgx], symbols: [Batch], class: batch}
  - {packages: [github.com/jackc/pgx], symbols: [Batch.Queue], effect: query, subject: arg0, data: [arg0...]}
  - {packages: [github.com/jackc/pgx/pgxpool], symbols: [Pool.AcquireFunc], callbacks: now}
  - {packages: &rows [database/sql, github.com/jmoiron/sqlx, github.com/jackc/pgx], symbols: [Rows.Scan, Row.Scan], effect: restore, derived: ["recv -> arg0[]"]}
  - {packages: *rows, symbols: [Row, BatchResults], class: outcome}
  - {packages: *rows, symbols: [Row.Scan, Row.Err, "*.StructScan", "*.MapScan", Row.SliceScan, BatchResults.Close], effect: error-of}
  # The rows of pgx also hold the error of their query, which its manual lets callers drop.
  - {packages: [github.com/jackc/pgx], symbols: [Rows], class: outcome}
  - {packages: [github.com/jackc/pgx], symbols: [Rows.Err], effect: error-of}
  - {packages: [github.com/jackc/pgx], symbols: [CollectRows, CollectOneRow, CollectExactlyOneRow, ForEachRow], effect: error-of, subject: arg0}
  - {packages: [github.com/jackc/pgx], symbols: [AppendRows], effect: error-of, subject: arg1}
  - {packages: [github.com/jackc/pgx], symbols: [CollectRows, CollectOneRow, CollectExactlyOneRow], effect: restore, callbacks: now}
  - {packages: [github.com/jackc/pgx], symbols: [ForEachRow], effect: restore, derived: ["arg0 -> arg1[]"], callbacks: now}
  - {packages: [github.com/jackc/pgx], symbols: [AppendRows], effect: restore, subject: arg1, callbacks: now}

  - {packages: &gorm [gorm.io/gorm], symbols: [DB], class: outcome}
  - {packages: *gorm, symbols: [DB.Error], effect: error-of}
  - packages: *gorm
    symbols: [DB.Create, DB.CreateInBatches, DB.Save, DB.FirstOrCreate, DB.Delete, DB.Update, DB.Updates, DB.UpdateColumn, DB.UpdateColumns]
    effect: record
    data: [recv, arg0...]
  - {packages: *gorm, symbols: ["*.Create", "*.CreateInBatches", "*.Update", "*.Updates", "*.Delete"], effect: record, data: [recv, arg1...]}
  - {packages: *gorm, symbols: [DB.Exec], effect: query, subject: arg0, data: [arg0...]}
  - {packages: *gorm, symbols: [Interface.Exec], effect: query, subject: arg1, data: [arg1...]}
  - {packages: *gorm, symbols: [DB.Find, DB.First, DB.Last, DB.Take, DB.Scan], effect: restore, derived: [recv -> arg0]}
  - {packages: *gorm, symbols: [DB.Pluck, DB.ScanRows, ExecInterface.Scan], effect: restore, derived: [recv -> arg1]}
  - {packages: *gorm, symbols: [ExecInterface.Find, ExecInterface.First, ExecInterface.Last, ExecInterface.Take, "*.Row", "*.Rows"], effect: restore}
  - {packages: *gorm, symbols: [DB.Begin], effect: begin}
  - {packages: *gorm, symbols: [DB.Commit, DB.Transaction], effect: commit, callbacks: now}
  - {packages: *gorm, symbols: [DB.Connection, "*.FindInBatches", "*.Scopes"], callbacks: now}

  # Key-value stores.
  - {packages: &bolt [go.etcd.io/bbolt, github.com/boltdb/bolt], symbols: [Bucket.Get, Bucket.Bucket, Tx.Bucket], effect: lookup, subject: recv, key: arg0, derived: [recv -> result]}
  - {packages: *bolt, symbols: [Open], effect: open-store, subject: arg0}
  - {packages: *bolt, symbols: [Bucket.Put, Bucket.Delete], effect: stage, data: [recv, arg0...]}
  - {packages: *bolt, symbols: [DB.Update, DB.Batch, Tx.Commit], effect: commit, callbacks: now}
  - {packages: *bolt, symbols: [Tx.OnCommit], callbacks: once}
  - {packages: *bolt, symbols: [DB.Sync], effect: sync}
  - {packages: *bolt, symbols: [DB.NoSync, Options.NoSync], effect: no-sync}
  - {packages: *bolt, symbols: [DB.View, Tx.ForEach, Bucket.ForEach, Bucket.ForEachBucket, Bucket.Get, Cursor.First, Cursor.Last, Cursor.Next, Cursor.Prev, Cursor.Seek], effect: restore, callbacks: now}
  - {packages: [go.etcd.io/etcd/client], symbols: [KV.Put], effect: record, data: [arg1...]}
  - {packages: [go.etcd.io/etcd/client], symbols: [KV.Get], effect: restore}

  - {packages: &mongo [go.mongodb.org/mongo-driver/mongo], symbols: [Collection.InsertOne, Collection.InsertMany, Collection.UpdateByID, Collection.UpdateOne, Collection.UpdateMany,
      Collection.ReplaceOne, Collection.DeleteOne, Collection.DeleteMany, Collection.BulkWrite, Collection.FindOneAndUpdate, Collection.FindOneAndReplace, Collection.FindOneAndDelete], effect: record, data: [arg1...]}
  - {packages: *mongo, symbols: [Collection.Find, Collection.FindOne], effect: restore}
  - {packages: *mongo, symbols: [SingleResult], class: outcome}
  - {packages: *mongo, symbols: [SingleResult.Err, SingleResult.Decode], effect: error-of}
  - {packages: &s3 [github.com/aws/aws-sdk-go-v2/service/s3], symbols: [Client.PutObject], effect: record, data: [arg1]}
  - {packages: *s3, symbols: [Client.GetObject], effect: restore}
  - packages: &kubernetes [k8s.io/client-go/kubernetes/typed/core/v1, k8s.io/client-go/dynamic]
    symbols: [ConfigMapInterface.Create, ConfigMapInterface.Update, ConfigMapInterface.Patch, ConfigMapInterface.Apply, SecretInterface.Create, SecretInterface.Update, SecretInterface.Patch, SecretInterface.Apply,
      ResourceInterface.Create, ResourceInterface.Update, ResourceInterface.Patch, ResourceInterface.Apply]
    effect: record
    data: [arg1...]
  - {packages: *kubernetes, symbols: [ConfigMapInterface.Get, SecretInterface.Get, ResourceInterface.Get], effect: restore}

  # A Redis server is out of sight, so its reply counts as durable.
  - packages: &redis [github.com/redis/go-redis, github.com/go-redis/redis]
    symbols: ["*.Set", "*.SetArgs", "*.SetEx", "*.SetNX", "*.SetXX", "*.GetSet", "*.MSet", "*.MSetNX", "*.Append", "*.HSet", "*.HSetNX", "*.HMSet", "*.SAdd",
      "*.LPush", "*.LPushX", "*.RPush", "*.RPushX", "*.LSet", "*.LInsert", "*.ZAdd", "*.ZAddNX", "*.ZAddXX", "*.ZAddLT", "*.ZAddGT", "*.ZAddArgs", "*.XAdd",
      "*.JSONSet", "*.Del", "*.HDel", "*.SRem", "*.ZRem", "*.LRem",
      "*.HSetEX", "*.HSetEXWithArgs", "*.MSetEX", "*.SetIFEQ", "*.SetIFNE", "*.SetIFDEQ", "*.SetIFDNE", "*.SetRange", "*.LInsertAfter", "*.LInsertBefore", "*.SMove",
      "*.Do", "*.Eval", "*.EvalSha", "*.FCall", Script.Run]
    effect: record
    data: [arg1...]
  - packages: *redis
    symbols: ["*.Get", "*.GetEx", "*.GetDel", "*.MGet", "*.HGet", "*.HMGet", "*.HGetAll", "*.HKeys", "*.HVals", "*.SMembers", "*.SMembersMap", "*.LRange",
      "*.LIndex", "*.ZRange", "*.ZRangeWithScores", "*.ZRangeByScore", "*.XRange", "*.XRead",
      "*.HScan", "*.SScan", "*.SUnion"]
    effect: restore
  - {packages: *redis, symbols: ["*.SIsMember", "*.SMIsMember", "*.HExists", "*.HGet"], effect: lookup, subject: recv, key: arg2, derived: [recv -> result]}
  - {packages: *redis, symbols: [Pipeliner, Pipeline], class: batch}
  - {packages: *redis, symbols: [Pipeliner.Exec, Pipeline.Exec, "*.Pipelined", "*.TxPipelined"], effect: commit, callbacks: now}
  - {packages: *redis, symbols: ["*.Watch"], callbacks: now}
  - {packages: *redis, symbols: [Cmd, StatusCmd, IntCmd, BoolCmd, StringCmd], class: outcome}
  - {packages: *redis, symbols: [baseCmd.Err, Cmd.Result, Cmd.Int, Cmd.Int64, Cmd.Bool, StatusCmd.Result, IntCmd.Result, BoolCmd.Result, StringCmd.Result], effect: error-of}
  - {packages: *redis, symbols: [PubSub.Receive, PubSub.ReceiveMessage, "*.BLPop", "*.BRPop", "*.BLMPop", "*.BLMove", "*.BRPopLPush"], effect: wait}
