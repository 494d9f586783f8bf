# Each target installs what it needs and lacks. Set SWIFT_FLAGS to pass more flags to every build.
PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
SWIFT_FLAGS ?=
SPEC_FUZZ_SEED ?= 1
SPEC_FUZZ_COUNT ?= 5000
FUZZ_TARGETS ?= predicate json mongo parse kinvey url csv spec request shell bson
RACE_TESTS ?= ConcurrencyTests|GeoQueryTests.EngineTests|GeoQueryFilesTests.SearchTests
FUZZ_SECONDS ?= 600
FUZZ_JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export GEOQUERY_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/geoquery

# The major version of libmongoc whose headers are used.
export GEOQUERY_MONGOC ?= $(if $(shell pkg-config --exists mongoc2 2>/dev/null && echo yes),2,1)

# A trait changes every module, so builds with the traits have a folder of their own. They leave out FullFoundation.
FULL_BUILD := .build/full
WITH_TRAITS = --traits MongoDB,PostgreSQL,HTTP --scratch-path $(FULL_BUILD) $(SWIFT_FLAGS)
ADAPTER_PYTHON := $(GEOQUERY_CACHE)/Adapters/bin/python
BENCH_PYTHON := $(GEOQUERY_CACHE)/Benchmarks/bin/python
CLIENT_PYTHON := $(GEOQUERY_CACHE)/Clients/bin/python
LINT_PYTHON := $(GEOQUERY_CACHE)/Lint/bin/python
SWIFT_FILES = $$(find Package.swift Sources Tests -name .build -prune -o -name '*.swift' -print)

.PHONY: demo test release install lint format docs test-races test-mongo test-postgres test-sharded test-client \
  test-nginx test-adapter test-consumer test-apple test-round-trip bench fuzz libyaml libraries

# Builds, and runs the README's first query.
demo: libyaml
	swift build --product geoquery $(SWIFT_FLAGS)
	.build/debug/geoquery find '_geoloc = %@' --circle 42.36,-71.06,1km Specs/data/cities.jsonl

# Every test that needs no MongoDB and no HTTP.
test: libyaml
	swift build --build-tests $$(test -t 1 || echo --quiet) $(SWIFT_FLAGS)
	.ci/summarize swift test --skip-build $(SWIFT_FLAGS)

# The Swift runtime is linked in, so the program needs neither this checkout nor the toolchain.
release: libraries
	swift build --product geoquery -c release --static-swift-stdlib $(WITH_TRAITS)

install: release
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -s -m 755 $(FULL_BUILD)/release/geoquery "$(DESTDIR)$(PREFIX)/bin/geoquery"

lint: $(LINT_PYTHON)-ready
	swift format lint --strict --parallel $(SWIFT_FILES)
	"$(LINT_PYTHON)" -m ruff check --no-cache --line-length 120 --select E,F,W,I,UP .ci Tests
	"$(dir $(LINT_PYTHON))shellcheck" .ci/run .ci/need .ci/find-mongodb .ci/summarize .ci/with-mongod .ci/with-postgres Tests/*/run

format:
	swift format --in-place --parallel $(SWIFT_FILES)

# The reference for the core library. A warning is a failure.
docs:
	mkdir -p .build/docs/symbols
	swift build --target GeoQuery --scratch-path .build/docs/build \
	  -Xswiftc -emit-symbol-graph -Xswiftc -emit-symbol-graph-dir -Xswiftc "$(CURDIR)/.build/docs/symbols"
	docc convert Sources/GeoQuery/GeoQuery.docc --additional-symbol-graph-dir .build/docs/symbols \
	  --fallback-bundle-identifier GeoQuery --warnings-as-errors --output-path .build/docs/GeoQuery.doccarchive

# The tests in which threads share data, under the thread sanitizer.
test-races: libyaml
	Tests/Races/run '$(RACE_TESTS)' $(SWIFT_FLAGS)

# Every test, every spec and a seeded fuzz, against MONGODB_URI or else a server started for the purpose.
test-mongo: libraries
	swift build --build-tests $(WITH_TRAITS)
	.ci/with-mongod sh -ec '\
	  .ci/summarize swift test --skip-build $(WITH_TRAITS); \
	  $(FULL_BUILD)/debug/geoquery spec run Specs --mongo -; \
	  $(FULL_BUILD)/debug/geoquery spec fuzz --mongo - --seed $(SPEC_FUZZ_SEED) --count $(SPEC_FUZZ_COUNT)'

# PostgreSQL's tests, and every spec and a seeded fuzz in both layouts, against DATABASE_URL or else a server of its own.
test-postgres: libraries
	swift build --build-tests $(WITH_TRAITS)
	.ci/with-postgres sh -ec '\
	  .ci/summarize swift test --skip-build --filter Postgre $(WITH_TRAITS); \
	  for layout in columns jsonb; do \
	    $(FULL_BUILD)/debug/geoquery spec run Specs --postgres - --layout $$layout; \
	    $(FULL_BUILD)/debug/geoquery spec fuzz --postgres - --layout $$layout --seed $(SPEC_FUZZ_SEED) --count 1500; \
	  done'

# Starts mongos with two shards, spreads the cities over both, and compares geo queries with the local answers.
test-sharded: libraries
	bin=$$(.ci/find-mongodb mongos) && PATH="$$bin:$$PATH" GEOQUERY_SHARDED=1 \
	  swift test --filter ShardedClusterTests $(WITH_TRAITS)

# A Parse client from PyPI queries `serve` on loopback.
test-client: libraries $(CLIENT_PYTHON)-ready
	swift build --product geoquery $(WITH_TRAITS)
	"$(CLIENT_PYTHON)" Tests/Clients/parse_rest_client.py $(FULL_BUILD)/debug/geoquery

# docs/nginx.conf stands in front of `serve` and a stand-in for the old server.
test-nginx: libraries
	@command -v nginx >/dev/null || test -x /usr/sbin/nginx || .ci/need nginx
	swift build --product geoquery $(WITH_TRAITS)
	python3 Tests/Proxy/behind_nginx.py $(FULL_BUILD)/debug/geoquery

# The worked example of an adapter: mongomock against the MongoDB specs.
test-adapter: libyaml $(ADAPTER_PYTHON)-ready
	swift build --product geoquery $(SWIFT_FLAGS)
	.build/debug/geoquery spec run Specs/mongo/matching.yaml Specs/mongo/results.yaml \
	  --adapter '"$(ADAPTER_PYTHON)" Tests/Adapters/mongomock_adapter.py' \
	  --expected-failures Tests/Adapters/mongomock-failures.txt

# Packages outside the checkout use the README's manifest, and run the specs on SQLite. The benchmark is type-checked.
test-consumer: libyaml
	.ci/need libsqlite3-dev
	Tests/Consumer/run
	swift build --target GeoQueryFiles $(SWIFT_FLAGS)
	swiftc -typecheck -swift-version 6 -warnings-as-errors -I .build/debug/Modules \
	  $(addprefix -I ,$(wildcard Sources/C*)) Tests/Benchmarks/InProcess/*.swift

# Compiles the Apple branches against stand-in declarations, and runs a small app on them.
test-apple:
	Tests/Apple/run

# 100,000 generated queries go to each dialect and back.
test-round-trip: libyaml
	ROUND_TRIP_COUNT=100000 swift test --filter RoundTripTests $(SWIFT_FLAGS)

# GeoQuery beside its peers. BENCH chooses rows and runs. The generated data goes in .build/bench.
bench: release $(BENCH_PYTHON)-ready
	.ci/need g++ libs2-dev libnanoflann-dev libsimdjson-dev wrk time $(if $(shell command -v node),,nodejs) \
	  $(if $(wildcard /usr/include/boost/geometry.hpp),,libboost-dev)
	swift build --package-path Tests/Benchmarks -c release --static-swift-stdlib --scratch-path .build/bench/build $(SWIFT_FLAGS)
	.ci/with-mongod .ci/with-postgres "$(BENCH_PYTHON)" Tests/Benchmarks/run.py $(FULL_BUILD)/release .build/bench $(BENCH)

# libFuzzer, with the address sanitizer, on each parser.
fuzz: libyaml
	GEOQUERY_FUZZING=1 swift build --product GeoQueryFuzzing -c release --scratch-path .build/fuzz \
	  --sanitize address -Xswiftc -sanitize=fuzzer
	printf '%s\n' $(FUZZ_TARGETS) | xargs -n 1 -P $(FUZZ_JOBS) \
	  Tests/Fuzzing/run .build/fuzz/release/GeoQueryFuzzing .build/fuzz/runs $(FUZZ_SECONDS)

# A virtual environment with the requirements of one folder of Tests.
$(GEOQUERY_CACHE)/%/bin/python-ready: Tests/%/requirements.txt
	python3 -c 'import ensurepip' 2>/dev/null || .ci/need python3-venv
	python3 -m venv "$(GEOQUERY_CACHE)/$*"
	"$(GEOQUERY_CACHE)/$*/bin/python" -m pip install --quiet --requirement $<
	touch "$@"

# zlib comes with every Swift toolchain's own requirements.
libyaml:
	@printf '#include <%s.h>\n' yaml zlib | clang -E - >/dev/null 2>&1 || .ci/need libyaml-dev zlib1g-dev

# What the traits need.
libraries: libyaml
	@printf '#include <%s.h>\n' microhttpd curl/curl | clang -E - >/dev/null 2>&1 || \
	  .ci/need libmicrohttpd-dev libcurl4-openssl-dev
	@printf '#include "Sources/CPostgres/shim.h"\n' | clang -E - >/dev/null 2>&1 || .ci/need libpq-dev
	@pkg-config --exists libmongoc-1.0 2>/dev/null || pkg-config --exists mongoc2 2>/dev/null || \
	  .ci/need pkg-config libmongoc-dev
