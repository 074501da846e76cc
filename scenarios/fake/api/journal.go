package api

import "sync"

const (
	maxFrame          = 32 << 10
	maxProcessJournal = 1 << 20
	maxSandboxJournal = 32 << 20
)

type frame struct {
	Type   string `json:"type"`
	Seq    int64  `json:"seq"`
	Stream string `json:"stream"`
	Data   []byte `json:"data_base64"`
	age    int64  // its place among all the frames of the sandbox
}

// Output describes the frames of a process that are still kept.
type Output struct {
	OldestSeq int64 `json:"oldest_seq"`
	NewestSeq int64 `json:"newest_seq"`
	Bytes     int   `json:"bytes"`
}

// journals holds the recent output of one sandbox's processes. It drops the oldest frames, and never slows a writer.
type journals struct {
	mu      sync.Mutex
	all     []*journal
	bytes   int
	written int64
}

type journal struct {
	shared  *journals
	frames  []frame
	bytes   int
	dropped int64         // the last seq that is gone
	grown   chan struct{} // closed and replaced with each frame
}

func (js *journals) open() *journal {
	js.mu.Lock()
	defer js.mu.Unlock()
	j := &journal{shared: js, grown: make(chan struct{})}
	js.all = append(js.all, j)
	return j
}

// discard drops a journal whose writers have ended.
func (j *journal) discard() {
	js := j.shared
	js.mu.Lock()
	defer js.mu.Unlock()
	js.all, js.bytes = without(js.all, j), js.bytes-j.bytes
}

// add keeps data, which is at most maxFrame long, as the next frame.
func (j *journal) add(stream string, data []byte) {
	js := j.shared
	js.mu.Lock()
	defer js.mu.Unlock()
	js.written++
	j.frames = append(j.frames, frame{"data", j.dropped + int64(len(j.frames)) + 1, stream, data, js.written})
	j.bytes += len(data)
	js.bytes += len(data)
	for j.bytes > maxProcessJournal {
		j.dropOldest()
	}
	for js.bytes > maxSandboxJournal {
		oldest := j
		for _, other := range js.all {
			if len(other.frames) > 0 && other.frames[0].age < oldest.frames[0].age {
				oldest = other
			}
		}
		oldest.dropOldest()
	}
	close(j.grown)
	j.grown = make(chan struct{})
}

func (j *journal) dropOldest() {
	j.bytes -= len(j.frames[0].Data)
	j.shared.bytes -= len(j.frames[0].Data)
	j.frames[0] = frame{}
	j.frames = j.frames[1:]
	j.dropped++
}

// after returns the frames above seq, and a channel that closes when there are more.
// If some of them are gone, it returns instead the oldest seq that can be had.
func (j *journal) after(seq int64) (frames []frame, grown <-chan struct{}, oldest int64) {
	j.shared.mu.Lock()
	defer j.shared.mu.Unlock()
	if seq < j.dropped {
		return nil, nil, j.dropped + 1
	}
	return append(frames, j.frames[min(seq-j.dropped, int64(len(j.frames))):]...), j.grown, 0
}

func (j *journal) summary() Output {
	j.shared.mu.Lock()
	defer j.shared.mu.Unlock()
	if len(j.frames) == 0 {
		return Output{}
	}
	return Output{j.dropped + 1, j.dropped + int64(len(j.frames)), j.bytes}
}
