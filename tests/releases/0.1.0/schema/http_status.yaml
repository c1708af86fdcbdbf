# Sparse codes, with a few of the reason phrases of RFC 9110.
version: 1
namespace: http
output_dir: ../generated
enums:
  Status:
    underlying: uint16_t
    values:
      - Continue: {value: 100}
      - Ok: {value: 200, label: OK}
      - Created
      - Accepted
      - NoContent: {value: 204, label: No Content}
      - MovedPermanently: {value: 301, label: Moved Permanently}
      - Found
      - MovedTemporarily: {same_as: Found, label: Moved Temporarily, deprecated: use Found}
      - BadRequest: {value: 400, label: Bad Request}
      - Unauthorized
      - Forbidden: {value: 403}
      - NotFound: Not Found
      - InternalServerError: {value: 500, label: Internal Server Error}
      - NotImplemented: Not Implemented
outputs:
  http_status.hpp:
    emit: [enum, to_string, from_string, ostream, values]
