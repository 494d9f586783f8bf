// The declarations of Core Location that GeoQuery uses, written from Apple's documentation.
@_exported import Foundation
import Synchronization

public struct CLLocationCoordinate2D: Sendable {
  public var latitude: Double
  public var longitude: Double

  public init(latitude: Double, longitude: Double) { (self.latitude, self.longitude) = (latitude, longitude) }
}

public let kCLLocationCoordinate2DInvalid = CLLocationCoordinate2D(latitude: -180, longitude: -180)
public let kCLLocationAccuracyBest = -1.0

open class CLLocation: NSObject, @unchecked Sendable {
  public let coordinate: CLLocationCoordinate2D
  public let horizontalAccuracy = 5.0
  public let verticalAccuracy = -1.0
  public let altitude = 0.0
  public let timestamp = Date()

  public init(latitude: Double, longitude: Double) {
    coordinate = CLLocationCoordinate2D(latitude: latitude, longitude: longitude)
  }
}

public enum CLAuthorizationStatus: Int32, Sendable {
  case notDetermined, restricted, denied, authorizedAlways, authorizedWhenInUse
  /// Stands for the cases that a later system may add.
  case later
}

public struct CLError: Error {
  public enum Code: Sendable {
    case locationUnknown, denied, network, headingFailure
    case geocodeFoundNoResult, geocodeFoundPartialResult, geocodeCanceled
  }

  public let code: Code
}

public protocol CLLocationManagerDelegate: NSObjectProtocol {
  func locationManagerDidChangeAuthorization(_ manager: CLLocationManager)
  func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation])
  func locationManager(_ manager: CLLocationManager, didFailWithError error: any Error)
}

/// It is authorized, and in Boston.
open class CLLocationManager: NSObject {
  /// For each call of `locationServicesEnabled()`, whether it came on the main thread.
  public static let serviceChecks = Mutex<[Bool]>([])

  public var desiredAccuracy = kCLLocationAccuracyBest
  public let authorizationStatus = CLAuthorizationStatus.authorizedWhenInUse
  public weak var delegate: (any CLLocationManagerDelegate)? {
    didSet { delegate?.locationManagerDidChangeAuthorization(self) }
  }

  public class func locationServicesEnabled() -> Bool {
    serviceChecks.withLock { $0.append(Thread.isMainThread) }
    return true
  }

  public func requestWhenInUseAuthorization() {}
  public func requestAlwaysAuthorization() {}
  public func startUpdatingLocation() { requestLocation() }
  public func stopUpdatingLocation() {}

  public func requestLocation() {
    delegate?.locationManager(self, didUpdateLocations: [CLLocation(latitude: 42.36, longitude: -71.06)])
  }
}

open class CLPlacemark: NSObject, @unchecked Sendable {
  public var location: CLLocation?
  public var name: String?
  public var thoroughfare: String?
  public var locality: String?
  public var administrativeArea: String?
  public var postalCode: String?
  public var country: String?
}

open class CLGeocoder: NSObject {
  public func reverseGeocodeLocation(
    _ location: CLLocation, preferredLocale: Locale?,
    completionHandler: @escaping @Sendable ([CLPlacemark]?, (any Error)?) -> Void
  ) {}

  public func cancelGeocode() {}
}
