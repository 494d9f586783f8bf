import Foundation
import TestSupport
import Testing

/// The files under `folder` of the repository that end in `suffix`.
private func files(in folder: String, suffix: String) -> [String] {
  let paths = (try? FileManager.default.subpathsOfDirectory(atPath: "\(Shell.root)/\(folder)")) ?? []
  return paths.filter { $0.hasSuffix(suffix) && !$0.contains(".build/") }.sorted().map { "\(folder)/\($0)" }
}

private func text(of path: String) throws -> String {
  try String(contentsOfFile: "\(Shell.root)/\(path)", encoding: .utf8)
}

#if HTTP
  private let hasHTTP = true
#else
  private let hasHTTP = false
#endif

private let pages = ["README.md"] + files(in: "docs", suffix: ".md") + files(in: "Sources", suffix: ".md")

private func blocks(_ tags: String..., in page: String) -> [CodeBlock] {
  CodeBlock.all(in: (try? text(of: page)) ?? "").filter { $0.tags == tags }
}

/// Every command and every Swift example of the manual does what the manual says.
@Suite(.timeLimit(.minutes(30)))
struct DocsTests {
  @Test(arguments: pages.filter { !blocks("console", in: $0).isEmpty })
  func `each command prints what its page shows`(page: String) async throws {
    try await replay(blocks("console", in: page), of: page, in: Shell())
  }

  @Test(
    .enabled(if: Shell.mongoURI != nil, "needs MONGODB_URI"), .serialized,
    arguments: pages.filter { !blocks("console", "mongodb", in: $0).isEmpty })
  func `each command for MongoDB prints what its page shows`(page: String) async throws {
    let shell = try Shell(["MONGODB_URI": #require(Shell.mongoURI)])
    try await replay(blocks("console", "mongodb", in: page), of: page, in: shell)
  }

  @Test(
    .enabled(if: Shell.postgresURI != nil, "needs DATABASE_URL and the trait PostgreSQL"), .serialized,
    arguments: pages.filter { !blocks("console", "postgres", in: $0).isEmpty })
  func `each command for PostgreSQL prints what its page shows`(page: String) async throws {
    let shell = try Shell(["DATABASE_URL": #require(Shell.postgresURI)])
    try await replay(blocks("console", "postgres", in: page), of: page, in: shell)
  }

  @Test(
    .enabled(if: RealGpsd.isInstalled, "needs gpsd"),
    arguments: pages.filter { !blocks("console", "gpsd", in: $0).isEmpty })
  func `each command for gpsd prints what its page shows`(page: String) async throws {
    try await RealGpsd.with { daemon in
      try await replay(
        blocks("console", "gpsd", in: page), of: page, in: Shell(["GPSD_ADDRESS": daemon.port.address]))
    }
  }

  @Test(
    .enabled(if: hasHTTP, "needs the trait HTTP"), .serialized,
    arguments: pages.filter { !blocks("console", "http", in: $0).isEmpty })
  func `each command for HTTP prints what its page shows`(page: String) async throws {
    try await replay(blocks("console", "http", in: page), of: page, in: Shell())
  }

  @Test func `each Swift example stands in a test`() throws {
    let tests = try files(in: "Tests", suffix: ".swift").map { (path: $0, text: try text(of: $0)) }
      .filter { $0.text.contains("@Test") || $0.path.hasPrefix("Tests/Consumer/") }.map(\.text).joined(
        separator: "\n")
    for page in pages {
      for block in blocks("swift", in: page) where !block.appears(in: tests) {
        // Tests/Consumer/run builds the README's manifest as it stands.
        if page == "README.md", block.lines.first?.hasPrefix("// swift-tools-version") == true { continue }
        Issue.record("\(page):\(block.lineNumber): no test has these lines")
      }
    }
  }

  @Test(arguments: pages)
  func `commands that are not replayed are make targets that exist`(page: String) throws {
    let makefile = try text(of: "Makefile")
    for block in CodeBlock.all(in: try text(of: page)) {
      let place: Comment = "\(page):\(block.lineNumber)"
      switch block.tags.first {
      case "sh", "bash", "zsh", "shell": #expect(block.linesThatAreNoTargets(of: makefile) == [], place)
      case "console":
        #expect(
          [[], ["mongodb"], ["postgres"], ["gpsd"], ["http"]].contains(Array(block.tags.dropFirst())), place)
      default: #expect(!block.lines.contains { $0.hasPrefix("$ ") }, place)
      }
    }
  }

  @Test(arguments: pages)
  func `each link to a file of the project leads somewhere`(page: String) throws {
    let folder = URL(fileURLWithPath: "\(Shell.root)/\(page)").deletingLastPathComponent().path
    let prose = try text(of: page).replacing(/(?s)```.*?```|`[^`\n]*`/, with: "")
    let targets = prose.matches(of: /\]\(([^):#]+)(?:#[^)]*)?\)/).map(\.1)
    #expect(targets.filter { !FileManager.default.fileExists(atPath: "\(folder)/\($0)") } == [])
  }

  /// The commands of a page run in order, and share `$TMPDIR`. `$?` is the status of the one before.
  private func replay(_ blocks: [CodeBlock], of page: String, in shell: Shell) async throws {
    var status: Int32 = 0
    for block in blocks {
      for transcript in Transcript.all(in: block.lines) {
        let outcome = try await shell.run("exec 2>&1; (exit \(status)); \(transcript.command)")
        status = outcome.status
        guard !transcript.accepts(outcome.output) else { continue }
        Issue.record(
          """
          \(page):\(block.lineNumber): $ \(transcript.command)
          the page shows:
          \(transcript.expected.joined(separator: "\n"))
          but it prints:
          \(outcome.output.prefix(4000))
          """)
      }
    }
  }
}
