; A ferry takes one car at a time between any two ports.
(define (domain ferry)
  (:requirements :strips :typing)
  (:types car port)
  (:predicates (moored ?p - port) (waits ?c - car ?p - port) (aboard ?c - car) (empty))
  (:action sail
    :parameters (?from ?to - port)
    :precondition (moored ?from)
    :effect (and (not (moored ?from)) (moored ?to)))
  (:action board
    :parameters (?c - car ?p - port)
    :precondition (and (moored ?p) (waits ?c ?p) (empty))
    :effect (and (aboard ?c) (not (waits ?c ?p)) (not (empty))))
  (:action land
    :parameters (?c - car ?p - port)
    :precondition (and (moored ?p) (aboard ?c))
    :effect (and (waits ?c ?p) (empty) (not (aboard ?c)))))
