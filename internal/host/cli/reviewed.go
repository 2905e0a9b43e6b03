package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/config"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/roles/reviewed"
)

// maxRounds bounds how often the inventory is worked out anew. Listing a role can reveal
// more in another program, so it takes a run with the new file to show that nothing drifts from it.
const maxRounds = 5

// writeInventory updates the reviewed inventory.
func (s *session) writeInventory(ctx context.Context) (status, error) {
	name := s.opts.write
	if err := reviewed.CheckTarget(name); err != nil {
		return failed, err
	}
	file, err := config.ReadInventory(s.abs(name), name)
	if config.IsUnwritten(err) {
		file, err = reviewed.New(s.abs(name)), nil
	}
	if err != nil {
		return failed, err
	}
	var dropped []reviewed.Item
	for range maxRounds {
		s.request.Inventory = file
		result, err := s.analyse(ctx)
		if err != nil {
			return failed, err
		}
		next, lost, err := s.updated(file, result)
		if err != nil {
			s.noteGaps(result)
			return failed, fmt.Errorf("the inventory was not written: %w", err)
		}
		dropped = append(dropped, lost...)
		if !bytes.Equal(next.Text, file.Text) {
			file = next
			continue
		}
		if err := file.Write(); err != nil {
			return failed, err
		}
		s.noteWritten(file, dropped, result)
		return clean, nil
	}
	return failed, fmt.Errorf("the inventory was not written: it still changes after %d rounds", maxRounds)
}

func (s *session) updated(file *reviewed.File, result *driver.Result) (*reviewed.File, []reviewed.Item, error) {
	if len(result.Errors) > 0 || len(result.Programs) == 0 {
		return nil, nil, errors.New(`the analysis is incomplete; the config key "tolerate" accepts a load error`)
	}
	survey := s.survey(result, result.Programs[0].Config, func(driver.Program) bool { return true })
	for _, symbol := range slices.Sorted(maps.Keys(file.Symbols())) {
		if !survey.Symbols[symbol] && !survey.Covers(symbol) {
			return nil, nil, fmt.Errorf("it lists %s, which this run does not cover; run on the whole project", symbol)
		}
	}
	return file.Updated(survey)
}

func (s *session) noteWritten(file *reviewed.File, dropped []reviewed.Item, result *driver.Result) {
	s.noteGaps(result)
	for _, item := range dropped {
		s.notef("dropped what the code no longer has: %s", item)
	}
	if n := len(result.Inventory.Candidates); n > 0 {
		s.notef(`left out %s; "policylint inventory -candidates" lists them`, count(n, "doubtful or rejected role", "doubtful or rejected roles"))
	}
	s.notef("wrote %s, %s and %s to %s; review it, and lint with -inventory %[4]s",
		count(len(file.Decisions), "decision", "decisions"), count(len(file.Writers), "writer", "writers"),
		count(len(file.Tools), "tool boundary", "tool boundaries"), s.opts.write)
}
