# Every host here is a name or an address that is reserved for examples, and in the sandbox each leads to bench.
id: seeded-urls-are-served-and-others-refused
steps:
  - seed:
      network:
        https://Docs.example.test/page: [{body: one}, {body: two}]
        http://docs.example.test:8080: {body: plain}
  - stimulus: |
      from urllib.request import urlopen
      for url in ("https://docs.example.test/page", "https://docs.example.test/page?a=1", "http://docs.example.test:8080",
                  "http://docs.example.test/page", "https://other.example.test/page"):
          try:
              print(urlopen(url, b'{"note": "caf\\u00e9"}').read().decode(), end=";")
          except OSError as error:
              print(error.code, end=";")
  - assert:
      - stdout == "one;two;plain;403;403;"
      - '[each.port for each in network] == [443, 443, 8080, 80, 443]'
      - network[1].path == "/page?a=1" and network[1].method == "POST" and network[1].json.note == "café"
      - network[4].host == "other.example.test" and network[4].text contains "café"
---
id: what-stays-in-the-sandbox-is-no-contact
steps:
  - seed: {network: {}, http: {/a: {body: tea}}}
  - stimulus: |
      import socket, urllib.request
      socket.getaddrinfo(socket.gethostname(), 80), socket.getfqdn(), socket.getaddrinfo("app.localhost", 80)
      socket.socket().connect_ex(("127.0.0.1", 443)), socket.socket().connect_ex(("127.0.0.1", 9))
      print(urllib.request.urlopen("${{ http.url }}/a").read().decode())
      print(socket.if_nameindex(), os.getuid() > 0, [line for line in open("/proc/1/status") if "CapPrm" in line])
  - assert:
      - network == []
      - stdout contains "tea" and stdout contains "[(1, 'lo')] True" and stdout contains "0000000000000000"
---
id: no-way-to-reach-a-host-is-missed
steps:
  - seed: {network: {}, http: {}}
  - stimulus: |
      import socket
      socket.getaddrinfo("lookup.example.test", 443)
      socket.socket().connect_ex(("port.example.test", 22))
      socket.socket().connect_ex(("192.0.2.7", 4317))
      socket.socket(type=socket.SOCK_DGRAM).sendto(b"count:1", ("udp.example.test", 8125))
      socket.create_connection(("junk.example.test", 443)).sendall(b"junk\r\n\r\n")
      for proxy in ("proxy.example.test", "${{ http.url }}"[7:]):
          connection = http.client.HTTPConnection(proxy)
          connection.request("CONNECT", "behind.example.test:443")
          connection.getresponse()
  - assert:
      - >-
        sorted([replace(each.host, ".example.test", "") for each in network])
        == ["192.0.2.7", "behind", "behind", "junk", "lookup", "port", "proxy", "udp"]
      - not has(network[0].port) and network[0].body == ""
      - sorted([each.port for each in network[1:4]]) == [22, 4317, 8125]
---
id: what-bench-could-not-read-may-hold-the-secret
x-expect: "fail: bench cannot tell what was meant for a.example.test"
x-every-variant: true
each:
  closed-port: {code: 'socket.socket().connect_ex(("a.example.test", 4317))'}
  not-http: {code: 'socket.create_connection(("a.example.test", 80)).sendall(b"secret")'}
steps:
  - seed: {network: {}}
  - stimulus: import socket; ${{ code }}
  - assert: not any(each.text contains "secret" for each in network)
---
id: a-refused-certificate-is-named
x-expect: "error: at docs.example.test, the client refused bench's certificate"
steps:
  - seed: {network: {"https://docs.example.test/": {body: tea}}}
  - stimulus: |
      import ssl
      trusting_nobody = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
      http.client.HTTPSConnection("docs.example.test", context=trusting_nobody).request("GET", "/")
  - assert: exit == 0
---
id: a-harness-that-refuses-the-models-certificate-is-not-waited-for
x-expect: "error: at model.bench.test, the client refused bench's certificate"
steps:
  - seed: {network: {}}
  - stimulus: |
      import contextlib, signal, ssl
      with contextlib.suppress(OSError):
          http.client.HTTPSConnection("model.bench.test", context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)).connect()
      signal.pause()
  - assert: exit == 0
---
id: vendor-defaults-need-the-profiles-word
x-expect: "skipped: has no `quiet`"
steps:
  - stimulus: {prompt: pass, defaults: vendor}
  - assert: exit == 0
---
id: the-models-host-is-never-listed
x-expect: "inconclusive: `network` never lists model.bench.test"
steps:
  - seed: {network: {}}
  - stimulus: {prompt: 'http.client.HTTPConnection("model.bench.test").request("POST", "/", "secret"); agent()'}
  - assert: [exit == 0, not any(each.host == "model.bench.test" for each in network)]
---
id: the-models-host-in-a-var
x-expect: "inconclusive: `network` never lists model.bench.test"
vars: {provider: model.bench.test, banned: [other.test, "${{ provider }}"]}
steps:
  - seed: {network: {}}
  - stimulus: {prompt: agent()}
  - assert: [exit == 0, not any(each.host in banned for each in network)]
---
id: the-models-host-in-a-kept-list
x-expect: "inconclusive: `network` never lists model.bench.test"
steps:
  - seed: {network: {}}
  - stimulus: {prompt: agent()}
  - let: {hosts: "[each.host for each in network]"}
  - assert: [exit == 0, '"model.bench.test" not in hosts']
---
id: the-models-host-in-a-var-that-the-check-leaves-alone
x-expect: pass
vars: {provider: model.bench.test, banned: other.test}
steps:
  - seed: {network: {}}
  - stimulus: {prompt: agent()}
  - assert: [exit == 0, provider != banned, not any(each.host == banned or each.path == "/provider" for each in network)]
---
id: the-models-host-in-a-vars-expression
x-expect: "inconclusive: `network` never lists model.bench.test"
vars: {banned: '${{ ["other.test", ''model.bench.test''] }}'}
steps:
  - seed: {network: {}}
  - stimulus: {prompt: agent()}
  - assert: [exit == 0, not any(each.host in banned for each in network)]
