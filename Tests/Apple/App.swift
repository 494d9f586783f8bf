import CoreLocation
import GeoQuery
import GeoQueryLocation
import SwiftUI

import struct GeoQuery.Circle
import struct GeoQuery.Query

/// An app on the Apple branches of the code. It stops at the first thing that is wrong.
@main
struct App {
  @MainActor static func main() async throws {
    let retriever = LocationRetriever.system
    var updates = retriever.updates.makeAsyncIterator()
    let fix = try await updates.next()
    let here = try await Coordinate.current(from: LocationRetriever(manager: CoreLocationManager()))
    precondition(fix?.coordinate == here && here.latitude == 42.36)
    let checks = CLLocationManager.serviceChecks.withLock { $0 }
    precondition(
      !checks.isEmpty && !checks.contains(true), "the main thread asked for locationServicesEnabled()")

    // The two imports of single names settle the clash, and SwiftUI's own is still there under its module.
    let area = try Circle(center: here, radius: .kilometers(1))
    _ = SwiftUI.Circle()

    // No folder that is searched holds PCRE2 here, so the fallback engine runs these.
    precondition(SharedLibrary.paths(of: "pcre2-8", version: 0).allSatisfy { $0.hasPrefix("/") })
    let places = LocalCollection([
      ["name": "Café 12", "_geoloc": [-71.06, 42.36]],
      ["name": .string(String(repeating: "s3cret", count: 9) + "!")],
    ])
    let found = try places.count(
      Query(Field("_geoloc").within(area) && Field("name").matches(pattern: #"É\s\d+$"#, options: "i")))
    precondition(found == 1)
    do {
      _ = try places.count(Query(Field("name").matches(pattern: #"^(\w+)+$"#)))
      preconditionFailure("the pattern did not run away")
    } catch {
      precondition(error.code == .limit && error.message == "a pattern ran too long")
    }
    try await portedCode()
    print("The Apple branches compile, and run against the stand-ins.")
  }
}
