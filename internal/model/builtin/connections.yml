# How a name becomes a connection, and how a request finds its handler.
version: 1
models:
  - {packages: [net], symbols: [LookupIP, LookupHost], effect: resolve, subject: arg0}
  - {packages: [net], symbols: [Resolver.LookupHost, Resolver.LookupIPAddr], effect: resolve, subject: arg1}
  - {packages: [net], symbols: [Resolver.LookupIP, Resolver.LookupNetIP], effect: resolve, subject: arg2}
  - {packages: [net], symbols: [ResolveIPAddr, ResolveTCPAddr, ResolveUDPAddr], effect: resolve, subject: arg1}
  - packages: [net, net/netip]
    symbols: [IP.IsPrivate, IP.IsLoopback, IP.IsLinkLocalUnicast, IP.IsGlobalUnicast, Addr.IsPrivate, Addr.IsLoopback, Addr.IsLinkLocalUnicast, Addr.IsGlobalUnicast]
    effect: classify

  - {packages: [crypto/tls], symbols: [ClientHelloInfo.ServerName, ConnectionState.ServerName], effect: claim, source: destination}
  - {packages: [net/http], symbols: [ReadRequest], effect: claim}
  # 80 is SO_ORIGINAL_DST, for which only a transparent proxy asks. The local address of a connection that TPROXY has diverted is where it was going.
  - packages: [syscall, golang.org/x/sys/unix]
    symbols: [GetsockoptIPv6Mreq, GetsockoptIPv6MTUInfo]
    when: [{operand: arg2, is: [80]}]
    effect: claim
  - packages: [syscall, golang.org/x/sys/unix]
    symbols: [Syscall6, RawSyscall6]
    when: [{operand: arg0, is: [SYS_GETSOCKOPT]}, {operand: arg3, is: [80]}]
    effect: claim
    derived: [arg1 -> arg4]
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [GetsockoptIPv6Mreq, GetsockoptIPv6MTUInfo], when: [{operand: arg2, is: [80]}], effect: proxy}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [Syscall6, RawSyscall6], when: [{operand: arg0, is: [SYS_GETSOCKOPT]}, {operand: arg3, is: [80]}], effect: proxy}
  - {packages: [net], symbols: [Conn.LocalAddr, conn.LocalAddr], effect: claim}

  - packages: [net/http, net/http/httputil]
    symbols: [Client.Transport, ReverseProxy.Transport, Transport.Dial, Transport.DialContext, Transport.DialTLS, Transport.DialTLSContext]
    effect: transport
  - {packages: [crypto/tls], symbols: [Dialer.NetDialer], effect: transport}
  - packages: &goproxy [github.com/elazarl/goproxy, github.com/stripe/goproxy]
    symbols: [ProxyHttpServer.Tr, ProxyHttpServer.ConnectDial, ProxyHttpServer.ConnectDialWithReq, ProxyHttpServer.ConnectDialContext]
    effect: transport
  - {packages: *goproxy, symbols: [ReqProxyConds.Do, ReqProxyConds.DoFunc, ReqProxyConds.HandleConnect, ReqProxyConds.HandleConnectFunc], effect: relay, data: [arg0]}

  - {packages: [net, crypto/tls], symbols: [Listen, ListenTCP, ListenUnix], effect: listen, key: arg0, subject: arg1}
  - {packages: [net], symbols: [ListenConfig.Listen], effect: listen, key: arg1, subject: arg2}
  - {packages: [net/http], symbols: [Server.Addr], effect: listen}
  - {packages: [net/http], symbols: [ListenAndServe, Serve, ServeTLS], effect: dispatch, subject: arg0, data: [arg1]}
  - {packages: [net/http], symbols: [ListenAndServeTLS], effect: dispatch, subject: arg0, data: [arg3]}
  - {packages: [net/http], symbols: [Server.ListenAndServe, Server.ListenAndServeTLS], effect: dispatch, subject: recv, data: [recv]}
  - {packages: [net/http], symbols: [Server.Serve, Server.ServeTLS], effect: dispatch, subject: arg0, data: [recv]}
  - {packages: [net], symbols: [Listener.Accept, UnixListener.Accept, UnixListener.AcceptUnix, TCPListener.Accept, TCPListener.AcceptTCP], effect: dispatch, subject: recv}
  - {packages: [net/http], symbols: [Server.Handler], effect: route}
  - {packages: *goproxy, symbols: [ProxyHttpServer.NonproxyHandler], effect: route}
  - {packages: [net/http], symbols: [Handle, HandleFunc], effect: route, data: [arg1]}
  - {packages: [net/http], symbols: [ServeMux.Handle, ServeMux.HandleFunc], effect: route, subject: recv, data: [arg1]}
  # The routers of other libraries share these names.
  - packages: ["*"]
    symbols: [Router.Handle, Router.HandleFunc, Router.Post, Router.Put, Router.Patch, Router.Delete, Router.Mount,
      Mux.Handle, Mux.HandleFunc, Mux.Post, Mux.Put, Mux.Patch, Mux.Delete, Mux.Mount]
    effect: route
    subject: recv
    data: [arg1]
  - {packages: ["*"], symbols: [Router.Use, Mux.Use], effect: middleware, subject: recv, data: [arg0]}

  - {packages: [crypto/subtle, crypto/hmac], symbols: [ConstantTimeCompare, Equal], effect: authenticate, data: [arg0, arg1]}
  - {packages: [net/http], symbols: [Request.BasicAuth, Request.Cookie], effect: authenticate}
  - {packages: [crypto/tls], symbols: [Config.ClientAuth, ConnectionState.PeerCertificates, ConnectionState.VerifiedChains], effect: authenticate}
  - {packages: [syscall, golang.org/x/sys/unix], symbols: [GetsockoptUcred], effect: authenticate}

  - {packages: [github.com/landlock-lsm/go-landlock/landlock], symbols: [Config.BestEffort], effect: best-effort}
