# Files, descriptors and mappings.
version: 1
models:
  - {packages: [os, github.com/google/renameio, gopkg.in/natefinch/lumberjack.v2], symbols: [File, PendingFile, Logger], class: file}
  - {packages: [os, io/fs], symbols: [Root, FS], class: folder}
  - {packages: [os], symbols: [Open, OpenRoot, DirFS, Root.Open, Root.OpenRoot], effect: open, subject: arg0}
  - {packages: [os], symbols: [OpenInRoot], effect: open, subject: arg1, key: arg0}
  - {packages: [os], symbols: [Root.FS], same: [recv -> result]}
  - {packages: [github.com/google/renameio], symbols: [NewPendingFile], effect: create, subject: arg0}
  - {packages: [github.com/google/renameio], symbols: [TempFile], effect: create, subject: arg1}
  - {packages: [github.com/google/renameio], symbols: [PendingFile.CloseAtomicallyReplace], effect: sync, subject: recv}
  - {packages: [os], symbols: [Create, CreateTemp, Root.Create], effect: create, subject: arg0}
  - {packages: [os], symbols: [OpenFile, Root.OpenFile], effect: open, subject: arg0, flags: arg1}
  # These inherit across exec unless flags has mask.
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Open], effect: open, subject: arg0, flags: arg1, mask: O_CLOEXEC, source: fd}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Openat], effect: open, subject: arg1, flags: arg2, mask: O_CLOEXEC, source: fd}
  - {packages: [golang.org/x/sys/unix], symbols: [Openat2], effect: open, subject: arg1, flags: arg2, flags-field: Flags, mask: O_CLOEXEC, source: fd}
  - {packages: [golang.org/x/sys/unix], symbols: [MemfdCreate], effect: memfd, flags: arg1, mask: 1, source: fd}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Dup], effect: dup, subject: arg0, mask: O_CLOEXEC, source: fd, same: [arg0 -> result]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Dup2], effect: dup, subject: arg0, mask: O_CLOEXEC}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Dup3], effect: dup, subject: arg0, flags: arg2, mask: O_CLOEXEC}
  - {packages: [golang.org/x/sys/unix], symbols: [FcntlInt], when: [{operand: arg1, is: [F_DUPFD]}], effect: dup, subject: arg0, mask: O_CLOEXEC, same: [arg0 -> result]}
  - {packages: [golang.org/x/sys/unix], symbols: [FcntlInt], when: [{operand: arg1, is: [F_DUPFD_CLOEXEC]}], source: fd, same: [arg0 -> result]}
  - {packages: [golang.org/x/sys/unix], symbols: [FcntlInt], when: [{operand: arg1, is: [F_SETFD]}, {operand: arg2, is: [1]}], effect: close, subject: arg0}
  # Clearing close-on-exec is as good as a duplicate without it.
  - {packages: [golang.org/x/sys/unix], symbols: [FcntlInt], when: [{operand: arg1, is: [F_SETFD]}, {operand: arg2, is: [0]}], effect: dup, subject: arg0, mask: O_CLOEXEC}
  - {packages: [golang.org/x/sys/unix], symbols: [CloseRange], effect: close-all}
  - {packages: [golang.org/x/sys/unix], symbols: [FcntlInt], when: [{operand: arg1, is: [F_ADD_SEALS]}], effect: seal, subject: arg0, flags: arg2}
  - packages: &system [syscall, golang.org/x/sys/unix]
    symbols: &raw [Syscall, Syscall6, RawSyscall, RawSyscall6]
    when: [{operand: arg0, is: [SYS_FCNTL]}, {operand: arg2, is: [F_ADD_SEALS]}]
    effect: seal
    subject: arg1
    flags: arg3
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_FCNTL]}, {operand: arg2, is: [F_SETFD]}, {operand: arg3, is: [1]}], effect: close, subject: arg1}
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_MEMFD_CREATE]}], effect: memfd, flags: arg2, mask: 1, source: fd}
  - {packages: *system, symbols: *raw, when: [{operand: arg0, is: [SYS_CLOSE_RANGE]}], effect: close-all}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Close, CloseOnExec], effect: close, subject: arg0}
  - {packages: [os], symbols: [File.Close], effect: close, subject: recv}
  - {packages: [os], symbols: [NewFile], same: [arg0 -> result]}
  - {packages: [os], symbols: [File.Fd], source: fd, same: [recv -> result]}
  - {packages: [os], symbols: [File.Name], effect: keep-text, subject: recv}
  - {packages: [os], symbols: [Pipe], source: opaque}

  - {packages: [os, io/ioutil], symbols: [ReadFile, Readlink, Root.ReadFile, Root.Readlink], effect: read-file, subject: arg0}
  - {packages: [io/fs], symbols: [ReadFile], effect: read-file, subject: arg1, key: arg0}
  - {packages: &afero [github.com/spf13/afero], symbols: [File], class: file}
  - {packages: *afero, symbols: [Fs.Create], effect: create, subject: arg0}
  - {packages: *afero, symbols: [Fs.Open], effect: open, subject: arg0}
  - {packages: *afero, symbols: [Fs.OpenFile], effect: open, subject: arg0, flags: arg1}
  - {packages: *afero, symbols: [File.WriteString], effect: write, subject: recv, data: [arg0], derived: [arg0 -> recv]}
  - {packages: *afero, symbols: [File.Sync], effect: sync, subject: recv}
  - {packages: [github.com/spf13/afero], symbols: [ReadFile], effect: read-file, subject: arg1}
  - {packages: [github.com/spf13/afero], symbols: [WriteFile], effect: write-file, subject: arg1, data: [arg2]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Readlink], effect: read-file, subject: arg0, derived: [arg0 -> arg1]}
  - {packages: [os, io/ioutil, github.com/google/renameio, github.com/natefinch/atomic], symbols: [WriteFile, Root.WriteFile], effect: write-file, subject: arg0, data: [arg1]}
  - {packages: [github.com/google/renameio, github.com/natefinch/atomic], symbols: [WriteFile], effect: sync}
  - {packages: [os, io/ioutil, path/filepath], symbols: [ReadDir, Glob], effect: list-folder, subject: arg0}
  - {packages: [path/filepath], symbols: [Glob], effect: keep-text, subject: arg0}
  - {packages: [os], symbols: [File.ReadDir, File.Readdir, File.Readdirnames], effect: list-folder, subject: recv}
  - {packages: [os], symbols: [Rename, Root.Rename], effect: rename, subject: arg1}
  - {packages: [os, io, bufio], symbols: [File.Read, File.ReadAt, Reader.Read, ReaderAt.ReadAt], effect: read-at, subject: recv, data: [arg0], derived: [recv -> arg0]}
  - {packages: [io, syscall, golang.org/x/sys/unix], symbols: [ReadFull, ReadAtLeast, Read, Pread], effect: read-at, subject: arg0, data: [arg1], derived: [arg0 -> arg1]}
  - {packages: [io, bufio], symbols: [NewSectionReader, LimitReader, NewReader, NewReaderSize, NewScanner], same: [arg0 -> result]}
  - {packages: [bufio, encoding/json, encoding/gob], symbols: [Scanner.Scan, Reader.ReadString, Reader.ReadBytes, Reader.ReadLine, Reader.ReadSlice, Reader.ReadByte, Reader.ReadRune, Decoder.Decode], effect: next, subject: recv}
  - {packages: [fmt, io, encoding/binary, syscall, golang.org/x/sys/unix], symbols: [Fscan, Fscanln, Fscanf, ReadFull, Read], effect: next, subject: arg0}

  - packages: [os, io, bufio, encoding/csv, compress/gzip, gopkg.in/natefinch/lumberjack.v2]
    symbols: [File.Write, File.WriteString, File.WriteAt, Writer.Write, Writer.WriteString, File.ReadFrom, Writer.WriteByte, Writer.WriteRune, Writer.ReadFrom, Writer.WriteAll, StringWriter.WriteString, Logger.Write]
    effect: write
    subject: recv
    data: [arg0]
    derived: [arg0 -> recv]
  - {packages: [fmt, io, encoding/binary], symbols: [Fprint, Fprintf, Fprintln, WriteString, Copy, CopyN, CopyBuffer, Write], effect: write, subject: arg0, data: [arg1...], derived: [arg1... -> arg0]}
  - {packages: [bytes, strings], symbols: [Buffer.WriteTo, Reader.WriteTo], effect: write, subject: arg0, data: [recv], derived: [recv -> arg0]}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Write, Writev, Pwrite, Pwritev, Pwritev2], effect: write, subject: arg0, data: [arg1]}
  - {packages: [text/template], symbols: [Template.Execute], effect: write, subject: arg0, data: [arg1], derived: [recv -> arg0, arg1 -> arg0]}
  - {packages: [text/template], symbols: [Template.ExecuteTemplate], effect: write, subject: arg0, data: [arg2], derived: [recv -> arg0, arg2 -> arg0]}
  - {packages: [text/template], symbols: [Template.Execute], effect: render, data: [arg1]}
  - {packages: [text/template], symbols: [Template.ExecuteTemplate], effect: render, data: [arg2]}
  - {packages: [io], symbols: [MultiWriter], same: ["arg0[] -> result"]}
  - {packages: [bufio, encoding/csv, compress/gzip], symbols: [NewWriter, NewWriterSize], effect: buffer, same: [arg0 -> result]}
  - {packages: [bufio, encoding/csv, compress/gzip], symbols: [Writer.Flush, Writer.WriteAll, Writer.Close], effect: flush, subject: recv}
  - {packages: [os, github.com/edsrzf/mmap-go], symbols: [File.Sync, MMap.Flush], effect: sync, subject: recv}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Fsync, Fdatasync], effect: sync, subject: arg0}
  - {packages: [golang.org/x/sys/unix], symbols: [Msync], when: [{operand: arg1, is: [MS_SYNC]}], effect: sync, subject: arg0}

  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Mmap], effect: map, subject: arg0, flags: arg4, mask: MAP_ANON}
  - {packages: [golang.org/x/sys/unix], symbols: [MmapPtr], effect: map, subject: arg0, flags: arg5, mask: MAP_ANON}
  - {packages: [golang.org/x/sys/unix], symbols: [Mremap], same: [arg0 -> result]}
  - {packages: [golang.org/x/sys/unix], symbols: [SysvShmAttach], effect: map-shared}
  - {packages: [github.com/edsrzf/mmap-go], symbols: [Map], effect: map, subject: arg0, flags: arg2, mask: 1}
  - {packages: [github.com/edsrzf/mmap-go], symbols: [MapRegion], effect: map, subject: arg0, flags: arg3, mask: 1}
