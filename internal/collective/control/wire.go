package control

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/gob"
	"errors"
	"net"
	"slices"
	"sync"
	"time"
)

// The messages are encoded with gob, so their field names are part of the wire format.

// helloMessage is a client's first message.
type helloMessage struct {
	Rank, Size int
	Library    string
	Payload    []byte // rank 0's is sent to all ranks
}

// reportMessage is each later message of a client. Calls always holds all calls since the previous report.
type reportMessage struct {
	Calls   []callRun
	Audit   uint64 // requests an audit round for the first Audit calls, which have completed on this rank
	Answer  uint64 // the audit round in which this rank reports no failure
	Stalled bool
	Failure *Error
}

// callRun is Length consecutive calls that are equal (run-length encoding).
type callRun struct {
	Call   Call
	Length int
}

func expandCallRuns(runs []callRun) (calls []Call) {
	for _, run := range runs {
		calls = slices.Grow(calls, run.Length)
		for range run.Length {
			calls = append(calls, run.Call)
		}
	}
	return calls
}

// coordinatorMessage is a message from the coordinator to a client.
type coordinatorMessage struct {
	Payload          []byte
	Matched, Audited uint64 // counts of the client's calls
	Ask              uint64 // the current audit round, which the client must answer
	Closed           bool
	Failure          *Error
}

// connection is one end of a gob stream between a client and the coordinator.
type connection struct {
	net.Conn
	sendMutex sync.Mutex
	encoder   *gob.Encoder
	decoder   *gob.Decoder
}

func newConnection(conn net.Conn) *connection {
	return &connection{Conn: conn, encoder: gob.NewEncoder(conn), decoder: gob.NewDecoder(conn)}
}

// send closes the connection on an error, which the receive loop then reports.
func (c *connection) send(message any) {
	const writeTimeout = 10 * time.Second // messages are small, so the socket buffers fill only if the peer is unresponsive
	c.sendMutex.Lock()
	defer c.sendMutex.Unlock()
	if errors.Join(c.SetWriteDeadline(time.Now().Add(writeTimeout)), c.encoder.Encode(message)) != nil {
		_ = c.Close()
	}
}

var errKeyMismatch = errors.New("the peer has a different key; check Config.Key or LANES_KEY")

// newTLSConfig returns a configuration for mutual TLS, in which both sides authenticate with an Ed25519 key derived from key.
func newTLSConfig(key string) (*tls.Config, error) {
	seed := sha256.Sum256([]byte("lanes collective " + key))
	private := ed25519.NewKeyFromSeed(seed[:])
	public := private.Public().(ed25519.PublicKey)
	certificate, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: private}},
		ClientAuth:   tls.RequireAnyClientCert, SessionTicketsDisabled: true,
		InsecureSkipVerify: true, // there is no CA; VerifyConnection checks the public key
		VerifyConnection: func(state tls.ConnectionState) error {
			if len(state.PeerCertificates) == 0 || !public.Equal(state.PeerCertificates[0].PublicKey) {
				return errKeyMismatch
			}
			return nil
		},
	}, err
}
