import Foundation
import GeoQuery
import GeoQueryMongo
import TestSupport
import Testing

#if MongoDB
  let hasDriver = true
#else
  let hasDriver = false
#endif

/// A `mongod` or `mongos` on loopback that lives as long as this value, for tests that need to set it up or stop it.
final class OwnServer: Sendable {
  let port: LoopbackPort
  private let folder: ScratchFolder
  private let process: Subprocess

  static var isAvailable: Bool { hasDriver && Subprocess.canRun("mongod") }

  var address: String { port.address }

  init(_ program: String = "mongod", _ options: String = "", on port: LoopbackPort? = nil) async throws {
    (self.port, folder) = (try port ?? LoopbackPort(), try ScratchFolder())
    let storage = program == "mongod" ? "--dbpath '\(folder.path)' --wiredTigerCacheSizeGB 0.25" : ""
    process = try Subprocess(
      "echo $$ >'\(folder.path)/pid'; exec \(program) --bind_ip 127.0.0.1 --port \(self.port.number) --nounixsocket \(storage) \(options)",
      environment: ProcessInfo.processInfo.environment, in: folder)
    try await eventually("\(program) starts") {
      try folder.read("stdout").contains("Waiting for connections")
    }
  }

  deinit { process.killGroup() }

  func send(signal: Int32) throws { kill(try #require(pid_t(folder.read("pid").dropLast())), signal) }

  @discardableResult
  func run(_ command: Document, in database: String = "admin", as credentials: String = "") throws -> Document
  {
    let server = try MongoServer(
      uri: "mongodb://\(credentials)\(address)/?directConnection=true", timeout: .seconds(120))
    return try server.run(command, in: database)
  }
}

/// Waits until `isDone`, for up to two minutes.
func eventually(_ what: Comment, _ isDone: () throws -> Bool) async throws {
  for _ in 0..<1200 {
    if (try? isDone()) == true { return }
    try await Task.sleep(for: .milliseconds(100))
  }
  try #require(try isDone(), what)
}
