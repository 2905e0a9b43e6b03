package tape

import (
	"bufio"
	"os"
	"strings"
)

type Writer struct {
	file *os.File
	buf  *bufio.Writer
}

func Create(name string) (*Writer, error) {
	f, err := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &Writer{file: f, buf: bufio.NewWriterSize(f, 1<<16)}, nil
}

func (w *Writer) Line(fields ...string) error {
	if _, err := w.buf.WriteString(strings.Join(fields, "|") + "\n"); err != nil {
		return err
	}
	if err := w.buf.Flush(); err != nil {
		return err
	}
	return w.file.Sync()
}
