package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

type object = map[string]any

// A server is a running language server. Its methods wait for their answers.
type server struct {
	cmd      *exec.Cmd
	input    io.Writer
	messages chan message
	lastID   int
}

type message struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

type point struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct {
	Start point `json:"start"`
	End   point `json:"end"`
}

// startServer opens dir as a workspace. The server keeps all its caches, and go's, in the folder cache.
func startServer(command []string, dir, cache string) *server {
	s := &server{cmd: exec.Command(command[0], command[1:]...), messages: make(chan message, 1<<12)}
	s.cmd.Dir, s.cmd.Stderr = dir, os.Stderr
	s.cmd.Env = append(s.cmd.Environ(), "CGO_ENABLED=0", "GOFLAGS=", "XDG_CACHE_HOME="+cache, "GOCACHE="+cache+"/go", "GOPLSCACHE="+cache+"/gopls")
	s.input = must(s.cmd.StdinPipe())
	output := bufio.NewReader(must(s.cmd.StdoutPipe()))
	check(s.cmd.Start())
	go s.read(output)
	s.call("initialize", object{"capabilities": object{}, "workspaceFolders": []object{{"uri": uriOf(dir), "name": "module"}}})
	s.notify("initialized", object{})
	return s
}

func (s *server) read(output *bufio.Reader) {
	defer close(s.messages)
	for {
		header, err := textproto.NewReader(output).ReadMIMEHeader()
		if err != nil {
			return
		}
		body := make([]byte, must(strconv.Atoi(header.Get("Content-Length"))))
		must(io.ReadFull(output, body))
		var m message
		check(json.Unmarshal(body, &m))
		s.messages <- m
	}
}

func (s *server) send(m object) {
	m["jsonrpc"] = "2.0"
	body := must(json.Marshal(m))
	must(fmt.Fprintf(s.input, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (s *server) notify(method string, params any) {
	s.send(object{"method": method, "params": params})
}

func (s *server) open(path, src string) {
	s.notify("textDocument/didOpen", object{"textDocument": object{"uri": uriOf(path), "languageId": "go", "version": 0, "text": src}})
}

func (s *server) call(method string, params any) message {
	s.lastID++
	s.send(object{"id": s.lastID, "method": method, "params": params})
	return s.await(func(m message) bool { return m.Method == "" && string(m.ID) == strconv.Itoa(s.lastID) })
}

// next returns a message, unless the server is silent for as long as patience.
func (s *server) next(patience time.Duration) (message, bool) {
	select {
	case m, open := <-s.messages:
		if !open {
			fatal("%s has ended", s.cmd.Path)
		}
		if m.Method != "" && m.ID != nil {
			s.send(object{"id": m.ID, "result": nil})
		}
		return m, true
	case <-time.After(patience):
		return message{}, false
	}
}

func (s *server) await(wanted func(message) bool) message {
	for {
		if m, ok := s.next(5 * time.Minute); !ok {
			fatal("%s does not answer", s.cmd.Path)
		} else if wanted(m) {
			return m
		}
	}
}

// settle waits until the server has had nothing to say for a while.
func (s *server) settle(silence time.Duration) {
	for talking := true; talking; {
		_, talking = s.next(silence)
	}
}

func (s *server) residentMiB() float64 {
	r := execute(time.Minute, "", nil, "ps", "-o", "rss=", "-p", strconv.Itoa(s.cmd.Process.Pid))
	return must(strconv.ParseFloat(strings.TrimSpace(r.stdout), 64)) / 1024
}

func (s *server) stop() (peakMiB float64) {
	s.call("shutdown", nil)
	s.notify("exit", nil)
	for range s.messages {
	}
	s.cmd.Wait()
	return float64(peakKiB(s.cmd.ProcessState)) / 1024
}

func uriOf(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

func pathOf(uri string) string { return must(url.Parse(uri)).Path }

func pointAt(src string, offset int) point {
	line := src[strings.LastIndexByte(src[:offset], '\n')+1 : offset]
	return point{strings.Count(src[:offset], "\n"), len(utf16.Encode([]rune(line)))}
}

func offsetAt(src string, p point) int {
	start := 0
	for range p.Line {
		start += strings.IndexByte(src[start:], '\n') + 1
	}
	line, _, _ := strings.Cut(src[start:], "\n")
	return start + len(string(utf16.Decode(utf16.Encode([]rune(line))[:p.Character])))
}
