import Foundation
import GeoQuery

package enum TextFile {
  package static func bytes(at path: String) throws(QueryError) -> [UInt8] {
    Array(try Data(contentsOfInput: path))
  }
}
