// Generate writes what follows from the table of MPI's C interface. Each argument is a file to
// write, and its base name says what goes in it.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/xmpi-go/xmpi/internal/capi/abi"
	"github.com/xmpi-go/xmpi/internal/cli/version"
)

//go:embed templates
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"constants": abi.Constants, "functions": abi.Functions, "rows": abi.Rows,
	"handles": func() []abi.Handle { return abi.Handles },
	"glue":    glue, "server": server, "glueName": glueName, "goName": goName,
	"words": words, "names": names, "missing": missing,
	"release": version.Release,
	"version": func() string { return strings.TrimPrefix(version.Release(), "v") },
}).ParseFS(files, "templates/*"))

func main() {
	for _, path := range os.Args[1:] {
		if err := write(path); err != nil {
			fmt.Fprintln(os.Stderr, "generate:", err)
			os.Exit(1)
		}
	}
}

func write(path string) error {
	name, which := filepath.Base(path), abi.MPICH
	if name == "mpi_abi.h" {
		name, which = "mpi.h", abi.Standard
	}
	var out bytes.Buffer
	err := templates.ExecuteTemplate(&out, name+".tmpl", which)
	text := out.Bytes()
	switch {
	case err != nil:
	case filepath.Ext(name) == ".go":
		text, err = format.Source(text)
	case filepath.Ext(name) == ".md":
		text, err = splice(path, text)
	default:
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
		return nil // make need not rebuild what depends on it
	}
	return os.WriteFile(path, text, 0o666)
}

// splice returns a page with its end replaced by tail, whose first line marks the place.
func splice(path string, tail []byte) ([]byte, error) {
	page, err := os.ReadFile(path)
	mark, _, _ := bytes.Cut(tail, []byte("\n"))
	head, _, _ := bytes.Cut(page, mark)
	return append(head, tail...), err
}

// section is a part of MPI that is not implemented.
type section struct {
	Title string
	Rows  []*abi.Row
}

func missing() (sections []section) {
	for _, r := range abi.Rows() {
		if r.Missing == "" || strings.HasPrefix(r.Name, "MPIR_") {
			continue
		}
		if len(sections) == 0 || sections[len(sections)-1].Title != r.Missing {
			sections = append(sections, section{Title: r.Missing})
		}
		last := &sections[len(sections)-1]
		last.Rows = append(last.Rows, r)
	}
	return sections
}
