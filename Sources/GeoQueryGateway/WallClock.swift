#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

package enum WallClock {
  /// The time since 1970.
  package static var milliseconds: Int64 { Int64(Date().timeIntervalSince1970 * 1000) }
}
