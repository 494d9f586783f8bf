import Foundation
import TestSupport

/// Runs commands as a user would: by bash, from the repository's root, with the built `geoquery` on the `PATH`.
///
/// `$TMPDIR` is a scratch folder that lasts as long as the value. No server of the machine's is ever reached:
/// `MONGODB_URI`, `DATABASE_URL` and `GPSD_ADDRESS` name one only if the test gives it.
struct Shell {
  struct Outcome: Equatable {
    var status: Int32 = 0
    var output = ""
    var errors = ""

    var lines: [String] { output.split(separator: "\n").map(String.init) }
  }

  static let root = URL(fileURLWithPath: #filePath + "/../../..").standardized.path

  /// The server that `make test-mongo` starts.
  static let mongoURI = ProcessInfo.processInfo.environment["MONGODB_URI"].flatMap { $0.isEmpty ? nil : $0 }

  /// The server that `make test-postgres` starts.
  #if PostgreSQL
    static let postgresURI = ProcessInfo.processInfo.environment["DATABASE_URL"].flatMap {
      $0.isEmpty ? nil : $0
    }
  #else
    static let postgresURI: String? = nil
  #endif

  let scratch: ScratchFolder
  private let closedPort: LoopbackPort
  private var environment = ProcessInfo.processInfo.environment

  init(_ variables: [String: String] = [:]) throws {
    (scratch, closedPort) = (try ScratchFolder(), try LoopbackPort())
    environment["PATH"] = "\(Self.products):\(environment["PATH"] ?? "")"
    environment["TMPDIR"] = scratch.path
    environment["GPSD_ADDRESS"] = closedPort.address
    environment["CITIES"] = "Specs/data/cities.jsonl"
    environment["COUNTRIES"] = "Specs/data/countries.geojson"
    environment["TERM"] = "xterm"
    for name in ["MONGODB_URI", "DATABASE_URL", "NO_COLOR"] { environment[name] = nil }
    environment.merge(variables) { $1 }
  }

  func run(_ script: String) async throws -> Outcome {
    let files = try ScratchFolder()
    let process = try Subprocess("cd '\(Self.root)'\n\(script)\n", environment: environment, in: files)
    let status = await process.exitStatus()
    defer { withExtendedLifetime(self) {} }
    return Outcome(status: status, output: try files.read("stdout"), errors: try files.read("stderr"))
  }

  /// The folder in which the build puts the tests and the executable.
  private static var products: String {
    final class Marker {}
    let bundle = Bundle(for: Marker.self).bundleURL
    return (bundle.pathExtension == "xctest" ? bundle.deletingLastPathComponent() : bundle).path
  }
}

/// Runs one script in a shell of its own.
func run(_ script: String) async throws -> Shell.Outcome { try await Shell().run(script) }
