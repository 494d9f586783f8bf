import GeoQuery
import GeoQuerySpec
import TestSupport
import Testing

@Suite(.serialized) struct AdapterTests {
  /// Runs three cases on an adapter that counts nothing, and does `misdeed` when asked about the second.
  private func outcomes(misdeed: String, timeout: Duration = .seconds(60)) throws -> [CaseOutcome] {
    let spec = """
      spec: 1
      cases:
        - {name: before, query: {mongo: {}}, expect: {count: 0}}
        - {name: trouble, query: {mongo: {filter: {trouble: 1}}}, expect: {error: backend}}
        - {name: after, query: {mongo: {}}, expect: {count: 0}}
      """
    let script = """
      while read -r line; do case $line in
        *trouble*) \(misdeed);;
        *load*) loaded=yes; echo '{"ok":{"count":0}}';;
        *) [ "$loaded" ] && echo '{"ok":{"count":0}}';;
      esac; done
      """
    let cases = try SpecFile(yaml: spec, path: "t.yaml").cases
    return try AdapterTarget.with(command: script, timeout: timeout) { adapter in
      cases.map { $0.run(on: [adapter]) }
    }
  }

  @Test(arguments: [
    ("exit 7", "exited with status 7"), ("kill -KILL $$", "was ended by signal 9"),
    ("echo hello", "printed 'hello'"),
    (#"echo '{"ok":{"mongo":5}}'"#, "is no reply"), (#"echo '{"ok":{"mongo":{}},"id":0}'"#, "is no reply"),
    (#"echo '{"error":{}}'"#, "is no reply"), ("exec sleep 600 >&-", "closed its output"),
  ])
  func `an adapter that breaks fails that case, and is restarted and loaded again`(
    misdeed: String, message: String
  ) throws {
    let outcomes = try outcomes(misdeed: misdeed)
    #expect(outcomes.map(\.failures.isEmpty) == [true, false, true])
    #expect(outcomes[1].failures.joined().contains(message))
  }

  @Test func `an adapter that hangs is ended, with what it started`() async throws {
    let folder = try ScratchFolder()
    let outcomes = try outcomes(
      misdeed: "sleep 600 & echo $! >\(folder.path)/child; wait", timeout: .seconds(6))
    #expect(outcomes.map(\.failures.isEmpty) == [true, false, true])
    #expect(outcomes[1].failures.joined().contains("gave no reply within 6 s"))
    let isRunning = "ps -o stat= -p $(cat \(folder.path)/child) | grep -q '^[^Z]'"
    #expect(
      try await Subprocess(isRunning, environment: ["PATH": "/usr/bin:/bin"], in: folder).exitStatus() == 1)
  }

  @Test func `an adapter that does not translate is judged by its results, and the rest is skipped`() throws {
    let spec = """
      spec: 1
      cases:
        - {name: right, query: {mongo: {}}, expect: {mongo: {}, count: 0}}
        - {name: wrong, query: {mongo: {}}, expect: {mongo: {}, count: 1}}
        - {name: translation, query: {mongo: {}}, expect: {mongo: {}}}
        - {name: operator, query: {mongo: {filter: {a: {$mod: [2, 0]}}}}, expect: {count: 0}}
        - {name: refusal, query: {mongo: {skip: -1}}, expect: {error: invalid-query}}
      """
    let script = """
      while read -r line; do case $line in
        *translate*|*mod*) echo '{"error":{"code":"unsupported","message":"not here"}}';;
        *skip*) echo '{"error":{"code":"invalid-query"}}';;
        *) echo '{"ok":{"count":0}}';;
      esac; done
      """
    let file = try SpecFile(yaml: spec, path: "t.yaml")
    var skipping = RunOptions()
    skipping.skipsUnsupported = true
    try AdapterTarget.with(command: script, timeout: .seconds(60)) { adapter in
      let report = try SpecReport(running: [file], on: [adapter], options: skipping)
      #expect(report.entries.map(\.verdict) == [.passed, .failed, .skipped, .skipped, .passed])
      #expect(report.summary.hasSuffix("\n2 passed, 1 failed, 2 skipped\n"))
      #expect(report.junit.contains(#"<skipped message="unsupported">not here"#))
      #expect(try SpecReport(running: [file], on: [adapter]).summary.hasSuffix("\n0 passed, 5 failed\n"))
    }
  }

  @Test func `an adapter's own error is an answer`() throws {
    #expect(try outcomes(misdeed: #"echo '{"error":{"code":"backend"}}'"#).flatMap(\.failures) == [])
  }
}
