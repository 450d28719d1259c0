.PHONY: build test lint generate release

PACKAGES = ./...

build:
	go build -o bin/hpcbench ./cmd/hpcbench

# Packages run one at a time, since MPI ranks and BLAS threads spin. That would also
# compile them one at a time, so go list compiles them first.
test: build
	scripts/deps tests
	go list -test -export $(PACKAGES) >/dev/null
	HPCBENCH_TEST_BINARY='$(CURDIR)/bin/hpcbench' go test -p 1 -vet off -timeout 2h $(TESTFLAGS) $(PACKAGES)

# Each checkout has its own cache for the linter. A shared cache replays findings
# under another checkout's paths, where their nolint comments are not found.
# With -trimpath, Go's build cache does the same to the files that cgo writes.
lint:
	scripts/deps lint
	GOFLAGS=-trimpath=false GOLANGCI_LINT_CACHE='$(CURDIR)/bin/lint-cache' "$$(scripts/deps prefix lint)/bin/golangci-lint" run --allow-parallel-runners $(PACKAGES)

generate:
	go generate ./...

release:
	scripts/release
