package scenarios

func (s step) program() error { return s.fake.AddProgram(s.args[0], []byte(s.ts.ReadFile(s.args[1]))) }
