// swift-tools-version: 6.2.3
import PackageDescription

// Homebrew's folders are found only through pkg-config, which Linux then need not have.
#if os(macOS)
  let yamlConfig: String? = "yaml-0.1"
  let usualMongoC = "2"
#else
  let yamlConfig: String? = nil
  let usualMongoC = "1"
#endif
let mongoC = Context.environment["GEOQUERY_MONGOC"] ?? usualMongoC

let package = Package(
  name: "GeoQuery",
  platforms: [.macOS(.v15), .iOS(.v18), .tvOS(.v18), .watchOS(.v11), .visionOS(.v2)],
  products: [
    .library(name: "GeoQuery", targets: ["GeoQuery"]),
    .library(name: "GeoQueryFiles", targets: ["GeoQueryFiles"]),
    .library(name: "GeoQueryGateway", targets: ["GeoQueryGateway"]),
    .library(name: "GeoQueryLocation", targets: ["GeoQueryLocation"]),
    .library(name: "GeoQueryMongo", targets: ["GeoQueryMongo"]),
    .library(name: "GeoQueryPostgres", targets: ["GeoQueryPostgres"]),
    .library(name: "GeoQuerySpec", targets: ["GeoQuerySpec"]),
    .executable(name: "geoquery", targets: ["GeoQueryCLI"]),
  ],
  traits: [
    .default(enabledTraits: ["FullFoundation"]),
    .trait(
      name: "FullFoundation", description: "Takes NSNumber and CGFloat as operands. Links all of Foundation."),
    .trait(name: "MongoDB", description: "Runs queries on a MongoDB server. Needs libmongoc."),
    .trait(name: "PostgreSQL", description: "Runs queries on a PostgreSQL server. Needs libpq."),
    .trait(name: "HTTP", description: "Serves and sends HTTP requests. Needs libmicrohttpd and libcurl."),
  ],
  targets: [
    .target(name: "GeoQuery", dependencies: ["CByteMasks", "CPrefetch", "LibC"]),
    .target(
      name: "GeoQueryFiles", dependencies: ["GeoQuery", "CZlib"],
      linkerSettings: [.linkedLibrary("iconv", .when(platforms: [.macOS, .iOS, .tvOS, .watchOS, .visionOS]))]),
    .target(
      name: "GeoQueryMongo",
      dependencies: ["GeoQuery", .target(name: "CMongoC", condition: .when(traits: ["MongoDB"]))]),
    .target(
      name: "GeoQueryPostgres",
      dependencies: ["GeoQuery", .target(name: "CPostgres", condition: .when(traits: ["PostgreSQL"]))]),
    .target(name: "GeoQueryOutput", dependencies: ["GeoQuery", "GeoQueryFiles"]),
    .target(name: "GeoQueryGateway", dependencies: ["GeoQuery", "GeoQueryPostgres"]),
    .target(
      name: "GeoQueryHTTP",
      dependencies: [
        "GeoQueryGateway", .target(name: "CMicroHTTPD", condition: .when(traits: ["HTTP"])),
        .target(name: "CCurl", condition: .when(traits: ["HTTP"])),
      ]),
    .target(name: "GeoQueryLocation", dependencies: ["GeoQuery"]),
    .target(
      name: "GeoQuerySpec",
      dependencies: [
        "GeoQuery", "GeoQueryFiles", "GeoQueryGateway", "GeoQueryHTTP", "GeoQueryMongo", "GeoQueryPostgres",
        "CYAML",
      ]),
    .executableTarget(
      name: "GeoQueryCLI",
      dependencies: [
        "GeoQuery", "GeoQueryFiles", "GeoQueryGateway", "GeoQueryHTTP", "GeoQueryLocation", "GeoQueryMongo",
        "GeoQueryOutput", "GeoQueryPostgres", "GeoQuerySpec",
      ]),
    .target(name: "LibC"),
    .systemLibrary(name: "CByteMasks"),
    .systemLibrary(name: "CCurl"),
    .systemLibrary(name: "CMicroHTTPD"),
    .systemLibrary(
      name: "CMongoC", pkgConfig: "\(Context.packageDirectory)/Sources/CMongoC/headers-\(mongoC).pc"),
    .systemLibrary(name: "CPostgres"),
    .systemLibrary(name: "CPrefetch"),
    .systemLibrary(
      name: "CYAML", pkgConfig: yamlConfig, providers: [.apt(["libyaml-dev"]), .brew(["libyaml"])]),
    .systemLibrary(name: "CZlib"),

    .target(name: "TestSupport", path: "Tests/Support"),
    .testTarget(name: "GeoQueryTests", dependencies: ["GeoQuery"]),
    .testTarget(
      name: "GeoQueryEngineTests", dependencies: ["GeoQueryMongo", "GeoQueryOutput", "GeoQuerySpec"]),
    .testTarget(name: "GeoQueryFilesTests", dependencies: ["GeoQueryFiles", "GeoQueryOutput"]),
    .testTarget(
      name: "GeoQueryGatewayTests",
      dependencies: ["GeoQueryFiles", "GeoQueryGateway", "GeoQuerySpec", "TestSupport"]),
    .testTarget(
      name: "GeoQueryLocationTests", dependencies: ["GeoQueryFiles", "GeoQueryLocation", "TestSupport"]),
    .testTarget(name: "GeoQueryMongoTests", dependencies: ["GeoQueryMongo", "GeoQuerySpec", "TestSupport"]),
    .testTarget(
      name: "GeoQueryPostgresTests", dependencies: ["GeoQueryPostgres", "GeoQuerySpec", "TestSupport"]),
    .testTarget(name: "GeoQuerySpecTests", dependencies: ["GeoQuerySpec", "TestSupport"]),
    .testTarget(name: "GeoQueryCLITests", dependencies: ["GeoQueryCLI", "TestSupport"]),
  ]
)

// It links only with libFuzzer, so only `make fuzz` asks for it.
if Context.environment["GEOQUERY_FUZZING"] != nil {
  package.targets.append(
    .executableTarget(
      name: "GeoQueryFuzzing",
      dependencies: ["GeoQueryFiles", "GeoQueryGateway", "GeoQueryOutput", "GeoQuerySpec"],
      path: "Tests/Fuzzing",
      exclude: ["run", "tokens.dict"]))
}
