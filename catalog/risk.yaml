# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  risk:
    description: >-
      Current exposure, stress tests, viewing and setting risk limits, and limit breaches.
      Also the emergency kill switch that halts trading in an account.
    tools:
      - get_exposure
      - run_stress_test
      - get_risk_limits
      - set_risk_limits
      - list_limit_breaches
      - trigger_kill_switch

tools:
  get_exposure:
    description: 계좌의 총 노출액과 순 노출액, 자산 대비 비중을 현재가로 계산한다.
    questions:
      - 지금 순 노출액이 얼마야?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        group_by:
          type: string
          description: 노출액을 집계할 기준.
          enum: [symbol, sector, currency, strategy]
          default: sector
      required: [account_id]
    effect: read
    volatile: true

  run_stress_test:
    description: 현재 포지션에 가상의 시장 충격을 적용해 예상 손실을 계산한다. 계좌에는 영향을 주지 않는다.
    questions:
      - 시장 충격이 오면 예상 손실이 얼마야?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        shocks:
          type: array
          description: 동시에 일어난다고 가정할 충격의 목록.
          items:
            type: object
            properties:
              factor:
                type: string
                description: 충격을 줄 시장 요인.
                enum: [kr_equity, us_equity, crypto, usd_krw]
              change_percent:
                type: number
                description: 변동률(%). 하락은 음수로 적는다.
                minimum: -100
                maximum: 100
            required: [factor, change_percent]
          minItems: 1
          maxItems: 4
      required: [account_id, shocks]
    effect: read
    volatile: true

  get_risk_limits:
    description: 계좌에 설정된 일일 손실 한도, 건당 주문 금액 한도, 종목별 비중 한도를 조회한다.
    questions:
      - 일일 손실 한도가 얼마로 설정돼 있어?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
      required: [account_id]
    effect: read
    result_cache: {ttl: 5m, scope: user}

  set_risk_limits:
    description: 계좌의 리스크 한도를 바꿔 다음 주문부터 적용한다. 생략한 한도는 기존 값을 유지한다.
    questions:
      - 리스크 한도 바꿔 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        max_daily_loss_krw: {type: integer, minimum: 1, description: 하루에 허용하는 최대 손실(원).}
        max_order_krw: {type: integer, minimum: 1, description: 주문 한 건의 최대 금액(원).}
        max_position_percent:
          type: number
          description: 한 종목이 계좌 자산에서 차지할 수 있는 최대 비중(%).
          minimum: 1
          maximum: 100
        reason: {type: string, minLength: 5, maxLength: 200, description: 감사 로그에 남길 변경 사유.}
      required: [account_id, reason]
    effect: write
    invalidates:
      - {tool: get_risk_limits, match: {account_id: account_id}}

  list_limit_breaches:
    description: 리스크 한도를 넘긴 기록을 발생 시각, 초과 폭과 함께 조회한다. 계좌를 생략하면 전체를 본다.
    questions:
      - 한도를 넘긴 기록이 있어?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        period: {$ref: "#/schemas/DateRange"}
        active_only: {type: boolean, default: true, description: 아직 해소되지 않은 위반만 볼지 여부.}
    effect: read
    volatile: true

  trigger_kill_switch:
    description: >-
      계좌의 전략을 모두 끄고 미체결 주문을 취소한 뒤 신규 주문을 막는다.
      해제는 리스크 담당자만 할 수 있으므로 사용자가 분명히 요청했을 때만 호출한다.
    questions:
      - 전략 모두 끄고 신규 주문 막아 줘.
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        liquidate: {type: boolean, default: false, description: 보유 포지션까지 시장가로 청산할지 여부.}
        reason: {type: string, minLength: 5, maxLength: 200, description: 담당자에게 알릴 긴급 정지 사유.}
      required: [account_id, reason]
    effect: destructive
    invalidates: [list_strategies]
