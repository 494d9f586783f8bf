// Until their last callers have moved to the present names.
package typealias Request = Question
package typealias Reply = Answer

extension LocalTarget {
  package static var bothPaths: [any SpecTarget] { everyPath }
}
