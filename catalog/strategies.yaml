# yaml-language-server: $schema=../schemas/catalog.schema.json
groups:
  strategies:
    description: >-
      List automated trading strategies, read their recent signals, and view or update a strategy config.
      Also start or stop a strategy.
    tools:
      - list_strategies
      - get_strategy_config
      - list_signals
      - update_strategy_config
      - start_strategy
      - stop_strategy

tools:
  list_strategies:
    description: 등록된 전략의 ID, 이름, 연결 계좌, 가동 설정을 나열한다.
    questions:
      - 등록된 전략이 뭐가 있어?
    parameters:
      type: object
      properties:
        account_id: {$ref: "#/schemas/AccountId"}
        mode:
          type: string
          description: live는 실거래, paper는 모의 거래, stopped는 꺼 둔 전략만 고른다.
          enum: [live, paper, stopped, all]
          default: all
    effect: read
    result_cache: {ttl: 30s, scope: user}

  get_strategy_config:
    description: 전략의 대상 종목, 배정 자금, 리밸런싱 주기, 손절 기준과 설정의 개정 번호를 조회한다.
    questions:
      - 이 전략 손절 기준이 뭐야?
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
      required: [strategy_id]
    effect: read
    result_cache: {ttl: 5m, scope: user}

  list_signals:
    description: 전략이 최근에 낸 매매 신호를 목표 비중, 주문으로 이어졌는지 여부와 함께 조회한다.
    questions:
      - 최근 매매 신호 보여 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        symbol: {$ref: "#/schemas/Symbol"}
        limit: {type: integer, minimum: 1, maximum: 100, default: 20, description: 가져올 최대 신호 수.}
      required: [strategy_id]
    effect: read
    volatile: true

  update_strategy_config:
    description: 전략 설정에서 지정한 항목만 바꾼다. 가동 중인 전략에는 다음 리밸런싱부터 적용된다.
    questions:
      - 전략 설정에서 배정 자금만 바꿔 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        revision:
          type: integer
          description: 마지막으로 조회한 개정 번호. 그사이 설정이 바뀌었다면 요청이 거부된다.
          minimum: 1
        universe:
          type: array
          description: 매매 대상 종목. 기존 목록을 통째로 대체한다.
          items: {$ref: "#/schemas/Symbol"}
          minItems: 1
          maxItems: 200
        capital_krw: {type: integer, minimum: 100000, description: 전략에 배정할 자금(원).}
        rebalance: {type: string, enum: [hourly, daily, weekly, monthly], description: 리밸런싱 주기.}
        stop_loss_percent:
          type: number
          description: 매입가 대비 손절 기준(%). 3이면 3% 하락했을 때 청산한다.
          minimum: 0.1
          maximum: 50
      required: [strategy_id, revision]
    examples:
      - {strategy_id: kospi-momentum, revision: 12, rebalance: weekly, stop_loss_percent: 4.5}
    effect: write
    invalidates:
      - {tool: get_strategy_config, match: {strategy_id: strategy_id}}

  start_strategy:
    description: 꺼져 있는 전략을 가동한다. 실거래 모드에서는 신호가 나오는 대로 실제 주문이 나간다.
    questions:
      - 모멘텀 전략 가동해 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        mode: {type: string, enum: [paper, live], default: paper, description: 모의 거래 또는 실거래.}
      required: [strategy_id]
    effect: write
    invalidates: [list_strategies]

  stop_strategy:
    description: 전략을 꺼서 새 신호와 주문이 나오지 않게 한다. 보유 포지션과 미체결 주문은 건드리지 않는다.
    questions:
      - 모멘텀 전략 꺼서 새 주문 안 나오게 해 줘.
    parameters:
      type: object
      properties:
        strategy_id: {$ref: "#/schemas/StrategyId"}
        reason: {type: string, minLength: 5, maxLength: 200, description: 감사 로그에 남길 중지 사유.}
      required: [strategy_id, reason]
    effect: write
    invalidates: [list_strategies]
