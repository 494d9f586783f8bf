// The declarations of MapKit that GeoQuery uses, written from Apple's documentation.
@_exported import CoreLocation

open class MKCircle: NSObject {
  public let coordinate: CLLocationCoordinate2D
  public let radius: Double

  public init(center: CLLocationCoordinate2D, radius: Double) { (coordinate, self.radius) = (center, radius) }
}

open class MKPolygon: NSObject {
  private let corners: [CLLocationCoordinate2D]
  public let interiorPolygons: [MKPolygon]?
  public var pointCount: Int { corners.count }

  public init(
    coordinates: UnsafePointer<CLLocationCoordinate2D>, count: Int, interiorPolygons: [MKPolygon]? = nil
  ) {
    corners = Array(UnsafeBufferPointer(start: coordinates, count: count))
    self.interiorPolygons = interiorPolygons
  }

  public func getCoordinates(_ coordinates: UnsafeMutablePointer<CLLocationCoordinate2D>, range: NSRange) {
    coordinates.update(from: Array(corners[range.location...]), count: range.length)
  }
}

open class MKPlacemark: CLPlacemark, @unchecked Sendable {}

open class MKMapItem: NSObject {
  public let placemark = MKPlacemark()
  public var name: String?
}

public struct MKError: Error {
  public enum Code: Sendable { case unknown, serverFailure, loadingThrottled, placemarkNotFound }

  public let code: Code
}

open class MKLocalSearch: NSObject {
  open class Request: NSObject {
    public var naturalLanguageQuery: String?
  }

  open class Response: NSObject {
    public let mapItems: [MKMapItem] = []
  }

  public init(request: Request) {}

  public func start(completionHandler: @escaping @Sendable (Response?, (any Error)?) -> Void) {}
  public func cancel() {}
}
