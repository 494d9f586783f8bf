// swift-tools-version: 6.2
import PackageDescription

// A package of its own, so that it can time only what a user can call.
let package = Package(
  name: "GeoQueryBenchmark",
  platforms: [.macOS(.v15)],
  dependencies: [.package(name: "GeoQuery", path: "../..")],
  targets: [
    .executableTarget(
      name: "GeoQueryBenchmark",
      dependencies: [
        .product(name: "GeoQuery", package: "GeoQuery"), .product(name: "GeoQueryFiles", package: "GeoQuery"),
      ],
      path: "InProcess")
  ]
)
