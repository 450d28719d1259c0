.PHONY: build test lint generate release

PACKAGES = ./...

build:
	go build -o bin/hpcbench ./cmd/hpcbench

# MPI ranks spin, so the packages whose tests launch them run one at a time, after the others.
# That would also compile them one at a time, so go list compiles them first.
TEST = HPCBENCH_TEST_BINARY='$(CURDIR)/bin/hpcbench' go test -vet off -timeout 2h $(TESTFLAGS)
WITH_IMPORTS = go list -f '{{.ImportPath}} {{.TestImports}} {{.XTestImports}}' $(PACKAGES)
test: build
	scripts/deps tests
	go list -test -export $(PACKAGES) >/dev/null
	status=0; \
	$(WITH_IMPORTS) | awk '!/testkit\/mpitest/ {print $$1}' | xargs -r env $(TEST) || status=1; \
	$(WITH_IMPORTS) | awk '/testkit\/mpitest/ {print $$1}' | xargs -r env $(TEST) -p 1 || status=1; \
	exit $$status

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
