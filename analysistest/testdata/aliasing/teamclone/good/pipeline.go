// Package pipeline runs CI step plugins.
package pipeline

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
)

type StepPlugin interface {
	Prepare(reachable map[string][]int) error
	Run(open func(host string, port int) (net.Conn, error)) error
}

type Job struct {
	ID    string
	ports map[string][]int
	steps []StepPlugin
}

func NewJob(id, registry string, steps ...StepPlugin) *Job {
	return &Job{
		ID:    id,
		steps: steps,
		ports: map[string][]int{registry: {443, 5000}},
	}
}

func (j *Job) open(host string, port int) (net.Conn, error) {
	if !slices.Contains(j.ports[host], port) {
		return nil, fmt.Errorf("job %s may not reach %s:%d", j.ID, host, port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}

func (j *Job) reachable() map[string][]int {
	out := make(map[string][]int, len(j.ports))
	for host, ports := range maps.All(j.ports) {
		out[host] = append([]int(nil), ports...)
	}
	return out
}

func (j *Job) Run() error {
	for i, step := range j.steps {
		if err := step.Prepare(j.reachable()); err != nil {
			return fmt.Errorf("prepare step %d: %w", i, err)
		}
		if err := step.Run(j.open); err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
	}
	return nil
}
