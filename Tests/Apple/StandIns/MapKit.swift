// The declarations of MapKit that GeoQuery uses, written from Apple's documentation.
@_exported import CoreLocation

open class MKCircle: NSObject {
  public let coordinate = kCLLocationCoordinate2DInvalid
  public let radius = 0.0
}

open class MKPolygon: NSObject {
  public let pointCount = 0
  public let interiorPolygons: [MKPolygon]? = nil

  public func getCoordinates(_ coordinates: UnsafeMutablePointer<CLLocationCoordinate2D>, range: NSRange) {}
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
