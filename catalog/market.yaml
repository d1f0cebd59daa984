# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  market:
    description: >-
      Live quotes, order book depth, the USD/KRW FX rate and historical candles.
      Also instrument search by name and instrument specs such as tick size and lot size.
    tools:
      - search_instruments
      - get_instrument_specs
      - get_quotes
      - get_order_book
      - get_candles
      - get_fx_rate

tools:
  search_instruments:
    description: 한글이나 영문 이름으로 종목을 찾아 종목 코드와 상장 거래소를 알려 준다.
    questions:
      - 이름으로 종목 코드 찾아 줘.
    parameters:
      type: object
      properties:
        query: {type: string, minLength: 1, maxLength: 50, description: 종목 이름의 전체 또는 일부.}
        venue: {$ref: "#/schemas/Venue"}
        limit: {type: integer, minimum: 1, maximum: 50, default: 10, description: 가져올 최대 종목 수.}
      required: [query]
    effect: read
    result_cache: {ttl: 1h, scope: session}

  get_instrument_specs:
    description: 여러 종목의 가격대별 호가 단위, 매매 수량 단위, 최소 주문 금액을 한 번에 조회한다.
    questions:
      - 이 종목 최소 주문 금액이 얼마야?
    parameters:
      type: object
      properties:
        symbols:
          type: array
          description: 거래 규칙을 확인할 종목 코드 목록.
          items: {$ref: "#/schemas/Symbol"}
          minItems: 1
          maxItems: 100
      required: [symbols]
    returns:
      type: object
      properties:
        instruments:
          type: array
          description: 요청한 순서대로 나열한 종목별 거래 규칙.
          items:
            type: object
            properties:
              symbol: {$ref: "#/schemas/Symbol"}
              venue: {$ref: "#/schemas/Venue"}
              currency: {$ref: "#/schemas/Currency"}
              tick_sizes:
                type: array
                description: 낮은 가격대부터 나열한 호가 단위.
                items:
                  type: object
                  properties:
                    from_price: {type: number, description: 이 단위가 적용되는 최저 가격.}
                    tick: {type: number, description: 호가 단위.}
                  required: [from_price, tick]
              lot_size: {type: number, description: 매매 수량 단위.}
              min_notional: {type: number, description: 최소 주문 금액. 제한이 없으면 0이다.}
            required: [symbol, venue, currency, tick_sizes, lot_size, min_notional]
        unknown_symbols:
          type: array
          description: 찾지 못한 종목 코드.
          items: {type: string}
      required: [instruments, unknown_symbols]
    allowed_callers: [direct, code_execution]
    effect: read
    result_cache:
      ttl: 1h
      scope: global  # toolcat: ignore[global-cache-scope] public exchange rules, the same for every user

  get_quotes:
    description: 종목의 현재가, 최우선 매수·매도 호가, 전일 대비 등락률을 실시간으로 조회한다.
    questions:
      - 삼성전자 현재가 알려 줘.
    parameters:
      type: object
      properties:
        symbols:
          type: array
          description: 시세를 확인할 종목 코드 목록.
          items: {$ref: "#/schemas/Symbol"}
          minItems: 1
          maxItems: 20
      required: [symbols]
    effect: read
    volatile: true
    defer_loading: false

  get_order_book:
    description: 한 종목의 호가별 매수·매도 잔량을 조회한다. 큰 주문을 내기 전에 유동성을 가늠할 때 쓴다.
    questions:
      - 지금 호가별 매도 잔량이 얼마나 쌓여 있어?
    parameters:
      type: object
      properties:
        symbol: {$ref: "#/schemas/Symbol"}
        depth: {type: integer, minimum: 1, maximum: 10, default: 5, description: 한쪽당 가져올 호가 수.}
      required: [symbol]
    effect: read
    volatile: true

  get_candles:
    description: 종목의 과거 시가, 고가, 저가, 종가, 거래량을 봉 단위로 조회한다. 전일까지 마감된 봉만 준다.
    questions:
      - 지난달 종가와 거래량 보여 줘.
    parameters:
      type: object
      properties:
        symbol: {$ref: "#/schemas/Symbol"}
        period: {$ref: "#/schemas/DateRange"}
        interval: {type: string, enum: [5m, 1h, 1d, 1w], default: 1d, description: 봉 하나의 길이.}
        adjusted: {type: boolean, default: true, description: 분할과 배당을 반영한 수정 주가를 쓸지 여부.}
      required: [symbol, period]
    returns:
      type: object
      properties:
        symbol: {$ref: "#/schemas/Symbol"}
        currency: {$ref: "#/schemas/Currency"}
        candles:
          type: array
          description: 시간 오름차순으로 정렬한 봉.
          items:
            type: object
            properties:
              opened_at: {type: string, format: date-time, description: 봉이 시작된 시각.}
              open: {type: number, description: 시가.}
              high: {type: number, description: 고가.}
              low: {type: number, description: 저가.}
              close: {type: number, description: 종가.}
              volume: {type: number, description: 거래량.}
            required: [opened_at, open, high, low, close, volume]
      required: [symbol, currency, candles]
    allowed_callers: [direct, code_execution]
    examples:
      - {symbol: "005930", period: {start: "2026-01-02", end: "2026-03-31"}}
      - {symbol: BTC-KRW, period: {start: "2026-03-01", end: "2026-03-07"}, interval: 1h}
    effect: read
    result_cache: {ttl: 5m, scope: session}

  get_fx_rate:
    description: 해외 자산의 원화 평가에 쓰는 현재 원·달러 환율과 고시 시각을 조회한다.
    questions:
      - 오늘 달러 환율이 얼마야?
    effect: read
    volatile: true
