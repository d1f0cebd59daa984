# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  orders:
    description: >-
      Preview, place, amend or cancel an order, or cancel all orders in an account.
      Also lists orders with their status, and fills.
    tools:
      - list_orders
      - list_fills
      - preview_order
      - place_order
      - amend_order
      - cancel_order
      - cancel_all_orders

tools:
  list_orders:
    description: 계좌의 주문을 처리 상태, 미체결 잔량과 함께 최신순으로 조회한다.
    questions:
      - 미체결 주문 상태 보여 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        symbol: {$ref: "#/schemas/Symbol"}
        status:
          type: string
          description: 조회할 주문 상태. 일부만 체결된 주문은 open에 속한다.
          enum: [open, filled, cancelled, rejected, all]
          default: open
        limit: {type: integer, minimum: 1, maximum: 200, default: 50, description: 가져올 최대 주문 수.}
      required: [account_id]
    effect: read
    volatile: true

  list_fills:
    description: 계좌의 체결 가격, 수량, 수수료를 건별로 조회한다. 기간을 생략하면 오늘 체결분만 본다.
    questions:
      - 오늘 체결 가격이랑 수수료 보여 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        order_id: {$ref: "#/schemas/OrderId"}
        period: {$ref: "#/schemas/DateRange"}
        cursor: {type: string, description: 다음 쪽을 읽을 때 넘기는 직전 응답의 next_cursor 값.}
      required: [account_id]
    effect: read
    volatile: true

  preview_order:
    description: >-
      현재 호가로 예상 체결가와 수수료를 계산하고 리스크 한도에 걸리는지 확인한다.
      주문은 내지 않는다.
    questions:
      - 지금 사면 예상 체결가가 얼마야?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        symbol: {$ref: "#/schemas/Symbol"}
        side: {type: string, enum: [buy, sell], description: 매수 또는 매도.}
        quantity:
          type: string
          description: 주문 수량. 10이나 0.025 같은 십진수를 문자열로 적는다.
          pattern: "^[0-9]+([.][0-9]+)?$"
        limit_price:
          type: string
          description: 십진수 문자열로 적은 지정가. 생략하면 시장가로 계산한다.
          pattern: "^[0-9]+([.][0-9]+)?$"
      required: [account_id, symbol, side, quantity]
    effect: read
    volatile: true

  place_order:
    description: >-
      거래소에 새 주문을 내고 주문 ID를 돌려준다.
      사용자가 종목, 수량, 가격을 확인한 뒤에만 호출한다.
    questions:
      - 삼성전자 10주 새 주문 내 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        symbol: {$ref: "#/schemas/Symbol"}
        side: {type: string, enum: [buy, sell], description: 매수 또는 매도.}
        order_type: {type: string, enum: [limit, market], description: 지정가 또는 시장가.}
        quantity:
          type: string
          description: 주문 수량. 10이나 0.025 같은 십진수를 문자열로 적는다.
          pattern: "^[0-9]+([.][0-9]+)?$"
        limit_price:
          type: [string, "null"]
          description: 십진수 문자열로 적은 지정가. 시장가 주문이면 null을 넣는다.
          pattern: "^[0-9]+([.][0-9]+)?$"
        time_in_force:
          type: string
          description: day는 당일 유효, ioc는 즉시 체결 후 잔량 취소, fok는 전량 체결이 안 되면 취소한다.
          enum: [day, ioc, fok]
      required: [account_id, symbol, side, order_type, quantity, limit_price, time_in_force]
      additionalProperties: false
    examples:
      - account_id: acc_1042
        symbol: "005930"
        side: buy
        order_type: limit
        quantity: "10"
        limit_price: "71500"
        time_in_force: day
    strict: true
    effect: write
    invalidates: []

  amend_order:
    description: 미체결 지정가 주문의 가격이나 잔량을 정정한다. 가격을 바꾸면 체결 우선순위가 뒤로 밀린다.
    questions:
      - 아까 낸 주문 가격 정정해 줘.
    parameters:
      type: object
      properties:
        order_id: {$ref: "#/schemas/OrderId"}
        quantity:
          type: [string, "null"]
          description: 십진수 문자열로 적은 새 잔량. 그대로 두려면 null을 넣는다.
          pattern: "^[0-9]+([.][0-9]+)?$"
        limit_price:
          type: [string, "null"]
          description: 십진수 문자열로 적은 새 지정가. 그대로 두려면 null을 넣는다.
          pattern: "^[0-9]+([.][0-9]+)?$"
      required: [order_id, quantity, limit_price]
      additionalProperties: false
    strict: true
    effect: write
    invalidates: []

  cancel_order:
    description: 주문 한 건의 미체결 잔량을 취소한다. 이미 체결된 수량은 그대로 남는다.
    questions:
      - 그 주문 한 건 취소해 줘.
    parameters:
      type: object
      properties:
        order_id: {$ref: "#/schemas/OrderId"}
      required: [order_id]
    effect: destructive
    invalidates: []

  cancel_all_orders:
    description: >-
      전략이 낸 주문까지 포함해 계좌의 미체결 주문을 모두 취소한다.
      종목을 주면 그 종목만 취소한다.
    questions:
      - 미체결 주문 모두 취소해 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        symbol: {$ref: "#/schemas/Symbol"}
        reason: {type: string, minLength: 5, maxLength: 200, description: 감사 로그에 남길 취소 사유.}
      required: [account_id, reason]
    effect: destructive
    invalidates: []
