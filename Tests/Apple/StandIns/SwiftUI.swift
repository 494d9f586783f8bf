// The names that SwiftUI, and SwiftData with it, share with GeoQuery.

public struct Circle {
  public init() {}
}

public struct Query<Element, Result> {}
