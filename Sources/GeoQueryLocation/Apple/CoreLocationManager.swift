#if canImport(CoreLocation)
  import CoreLocation
  import GeoQuery
  import Synchronization

  /// Positions from `CLLocationManager`. It only passes calls and reports along.
  ///
  /// The app's `Info.plist` needs `NSLocationWhenInUseUsageDescription`, and for the `always` permission also
  /// `NSLocationAlwaysAndWhenInUseUsageDescription`.
  public final class CoreLocationManager: LocationManager {
    // Core Location calls back on the run loop of the thread that made the manager.
    @MainActor private var manager: CLLocationManager?
    @MainActor private var delegate: Delegate?
    private let services = LocationServices()

    /// Creates a manager, on any thread.
    public init() {}

    /// `CLLocationManager.locationServicesEnabled()`. The main thread gets the last answer, and never waits.
    public var servicesEnabled: Bool { services.areEnabled }

    /// `authorizationStatus`, which is the same for all of an app's managers.
    public var authorization: LocationAuthorization {
      LocationAuthorization(CLLocationManager().authorizationStatus)
    }

    /// Makes the `CLLocationManager`, which then reports its status by itself.
    public func attach(_ reporter: LocationReporter) {
      services.refresh()
      DispatchQueue.main.async { [self] in
        delegate = Delegate(reporter)
        manager = CLLocationManager()
        manager?.delegate = delegate
      }
    }

    /// `requestWhenInUseAuthorization()`, or `requestAlwaysAuthorization()` where the platform has it.
    public func requestAuthorization(_ permission: LocationPermission) {
      withManager { manager in
        #if os(tvOS) || os(visionOS)
          manager.requestWhenInUseAuthorization()
        #else
          permission == .always
            ? manager.requestAlwaysAuthorization() : manager.requestWhenInUseAuthorization()
        #endif
      }
    }

    /// `requestLocation()`.
    public func requestLocation(accuracy: Distance?) {
      withManager { manager in
        manager.desiredAccuracy = accuracy?.meters ?? kCLLocationAccuracyBest
        manager.requestLocation()
      }
    }

    /// `startUpdatingLocation()`. tvOS has no continuous updates, and gives one fix.
    public func startUpdating(accuracy: Distance?) {
      #if os(tvOS)
        requestLocation(accuracy: accuracy)
      #else
        withManager { manager in
          manager.desiredAccuracy = accuracy?.meters ?? kCLLocationAccuracyBest
          manager.startUpdatingLocation()
        }
      #endif
    }

    /// `stopUpdatingLocation()`, which also cancels a request for one fix.
    public func stop() { withManager { $0.stopUpdatingLocation() } }

    /// The main queue, unlike a task, keeps calls in their order.
    private func withManager(_ body: @escaping @MainActor (CLLocationManager) -> Void) {
      DispatchQueue.main.async { [self] in
        if let manager { body(manager) }
      }
    }
  }

  /// The device's switch for location services. Asking for it can block, so the main thread never does.
  private final class LocationServices: Sendable {
    private let lastAnswer = Atomic(true)

    var areEnabled: Bool {
      if !Thread.isMainThread {
        lastAnswer.store(CLLocationManager.locationServicesEnabled(), ordering: .relaxed)
      }
      return lastAnswer.load(ordering: .relaxed)
    }

    func refresh() { DispatchQueue.global().async { [self] in _ = areEnabled } }
  }

  private final class Delegate: NSObject, CLLocationManagerDelegate {
    private let reporter: LocationReporter

    /// Reports leave the main thread, in their order, because the retriever asks `servicesEnabled` on hearing one.
    init(_ reporter: LocationReporter) {
      let queue = DispatchQueue(label: "GeoQueryLocation.reports")
      self.reporter = LocationReporter { event in queue.async { reporter.deliver(event) } }
    }

    func locationManagerDidChangeAuthorization(_ manager: CLLocationManager) {
      reporter.report(authorization: LocationAuthorization(manager.authorizationStatus))
    }

    func locationManager(_ manager: CLLocationManager, didUpdateLocations locations: [CLLocation]) {
      reporter.report(locations: locations.compactMap(Location.init))
    }

    func locationManager(_ manager: CLLocationManager, didFailWithError error: any Error) {
      switch (error as? CLError)?.code {
      case .locationUnknown: reporter.report(locations: [])
      case .denied: reporter.report(authorization: .denied)
      default: reporter.report(failure: error.localizedDescription)
      }
    }
  }

  extension LocationAuthorization {
    fileprivate init(_ status: CLAuthorizationStatus) {
      switch status {
      case .notDetermined: self = .notDetermined
      case .denied: self = .denied
      case .restricted: self = .restricted
      #if !os(visionOS)
        case .authorizedAlways: self = .always
      #endif
      #if !os(macOS)
        case .authorizedWhenInUse: self = .whenInUse
      #endif
      default: self = .restricted
      }
    }
  }

  extension Location {
    /// A negative accuracy is how Core Location marks a reading as invalid.
    fileprivate init?(_ fix: CLLocation) {
      guard fix.horizontalAccuracy >= 0, let coordinate = try? Coordinate(fix.coordinate) else { return nil }
      self.init(
        coordinate, accuracy: .meters(fix.horizontalAccuracy),
        altitude: fix.verticalAccuracy > 0 ? fix.altitude : nil, timestamp: fix.timestamp)
    }
  }
#endif
