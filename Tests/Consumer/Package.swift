// swift-tools-version: 6.2
import PackageDescription

// A user's package, with a backend of its own. `run` points it at a git repository of the working tree.
let geoQuery: Package.Dependency =
  Context.environment["GEOQUERY_URL"].map { .package(url: $0, from: "2.0.0") }
  ?? .package(name: "GeoQuery", path: "../..")
let specs = Target.Dependency.product(name: "GeoQuerySpec", package: "GeoQuery")

let package = Package(
  name: "Consumer",
  platforms: [.macOS(.v15)],
  dependencies: [geoQuery],
  targets: [
    .systemLibrary(name: "CSQLite"),
    .target(
      name: "SQLiteBackend", dependencies: ["CSQLite", .product(name: "GeoQuery", package: "GeoQuery")]),
    .testTarget(name: "ConsumerTests", dependencies: ["SQLiteBackend", specs]),
  ]
)

// `run` copies it in.
if Context.environment["GEOQUERY_URL"] != nil {
  package.targets.append(
    .target(name: "Writer", dependencies: [.product(name: "GeoQuery", package: "GeoQuery")]))
}

#if os(Linux)
  package.targets.append(.executableTarget(name: "XCTestSpecs", dependencies: ["SQLiteBackend", specs]))
#endif
